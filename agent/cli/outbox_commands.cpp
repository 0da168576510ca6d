#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/show_mark.hpp"

namespace waymark::cli {
namespace {

enum class Decision : std::uint8_t { approve, discard };

void show_outbox(std::ostream& out, const Json& list) {
  for (const Json& mark : list["marks"]) show_mark(out, mark);
  out << count(list["total"], "mark") << " waiting.\n";
  if (std::ranges::any_of(list["marks"], [](const Json& mark) { return mark["automatic"] == true; }))
    out << "`waymark outbox discard ID` keeps a mark from leaving by itself. "
           "Approving it sends its query uncut.\n";
}

void show_added(std::ostream& out, const Json& result) {
  out << "Added " << count(result["added"], "mark")
      << " to the outbox. Nothing leaves until you approve it.\n";
}

void show_decided(std::ostream& out, const Json& result) {
  out << (result.contains("approved") ? "Shared " : "Discarded ") << count(result.front(), "mark") << ".\n";
}

// Shows the site's marks and returns the ids of those that the user said yes to.
Json ids_for_site(Console& console, Decision decision, const Json& params) {
  const Json listed = console.call("outbox.list", params);
  std::ostream& out = console.preamble();
  Json ids = Json::array();
  for (const Json& mark : listed["marks"]) {
    if (decision == Decision::approve && !mark["flags"].empty()) continue;
    if (decision == Decision::approve) {
      // Not the form in which it would leave by itself, which is not what an approval sends.
      out << text(mark["id"]) << "  " << verdict(mark) << '\n';
      show_texts(out, mark);
    } else {
      show_mark(out, mark);
    }
    ids.push_back(mark["id"]);
  }
  if (const std::size_t flagged = listed["marks"].size() - ids.size(); flagged > 0) {
    out << "Left out: " << counted(flagged, "flagged mark") << ", to be approved by id.\n";
  }
  if (decision == Decision::approve && !ids.empty())
    out << "Approving sends each query, title and URL exactly as above, uncut.\n";
  const char* verb = decision == Decision::approve ? "Share" : "Discard";
  if (!ids.empty()) console.insist(fmt::format("{} {}?", verb, counted(ids.size(), "mark")));
  return ids;
}

void decide(Console& console, Decision decision, Json params, const std::vector<std::string>& ids) {
  const bool approving = decision == Decision::approve;
  if (ids.empty() && !params.contains("site")) {
    throw std::invalid_argument("name the marks by their ids, from `waymark outbox list`, or by --site HOST");
  }
  const Json chosen = ids.empty() ? ids_for_site(console, decision, params) : Json(ids);
  params.erase("site");
  params["ids"] = chosen;
  console.print(chosen.empty() ? Json{{approving ? "approved" : "discarded", 0}}
                               : console.call(approving ? "outbox.approve" : "outbox.discard", params),
                show_decided);
}

void show_shared(std::ostream& out, const Json& mark) {
  out << "Shared with " << text(mark["pool"]) << ". `waymark ledger` lists it, and can retract it.\n";
}

// Sends back the very texts that it showed.
void share(Invocation& in) {
  in.params["keywords"] = fmt::format("{}", fmt::join(in.words, " "));
  in.params["dry_run"] = true;
  const Json mark = in.console.call("share", in.params);
  show_texts(in.console.preamble(), mark);
  in.console.insist(fmt::format("Share this with {}, under your name?", text(mark["pool"])));
  const Json shown{
      {"pool", mark["pool"]}, {"url", mark["url"]}, {"keywords", mark["query"]}, {"title", mark["title"]}};
  in.console.print(in.console.call("share", shown), show_shared);
}

void add_share_command(const Command& waymark) {
  const Command command = waymark.add("share", "Share a page under keywords, with no search",
                                      {"share https://cmake.org/cmake/help/latest/ cmake manual"}, share);
  command.text("URL", "url", "The page").required();
  command.words("KEYWORD", "What a colleague would search for").required();
  command.text("--title", "title", "Its title (default: as you saw it)");
  pool_param(command, "--pool").type("NAME");
  command.yes();
}

}  // namespace

void add_outbox_commands(const Command& waymark) {
  const Command outbox = waymark.add("outbox", "Review the marks that have not left this machine",
                                     {"outbox list", "outbox approve 3fa85c01d2e7"});
  const auto with_pool = [](const Command& verb) {
    pool_param(verb, "--pool").type("NAME");
    return verb;
  };
  const Command list =
      with_pool(outbox.add("list", "List the marks that wait", {"outbox list --site cmake.org"},
                           calls("outbox.list", show_outbox)));
  list.text("--site", "site", "Only this host").type("HOST");
  list.number("--limit", "limit", "At most this many");

  with_pool(outbox.add("add", "Propose marks from imported or earlier activity", {"outbox add --since 30d"},
                       calls("outbox.add", show_added)))
      .text("--since", "since", "2026-01-05, yesterday, 7d and the like")
      .type("TIME")
      .required();

  for (const Command& verb :
       {outbox.add("approve", "Share marks with the pool",
                   {"outbox approve 3fa85c01d2e7", "outbox approve --site cmake.org"},
                   [](Invocation& in) { decide(in.console, Decision::approve, in.params, in.words); }),
        outbox.add("discard", "Keep marks from the pool for good",
                   {"outbox discard 3fa85c01d2e7", "outbox discard --site cmake.org --yes"},
                   [](Invocation& in) { decide(in.console, Decision::discard, in.params, in.words); })}) {
    const Option ids = with_pool(verb).words("ID", "From `waymark outbox list`");
    verb.text("--site", "site", "Show one host's marks, and ask about them together")
        .type("HOST")
        .excludes(ids);
    verb.yes();
  }
  add_share_command(waymark);
}

}  // namespace waymark::cli
