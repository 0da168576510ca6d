#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/show.hpp"
#include "text/clean.hpp"

namespace waymark::cli {
namespace {

void show_counts(std::ostream& out, std::string_view verb, const Json& erased) {
  const auto count = [&](const char* name, std::string_view noun) {
    return counted(erased[name].get<std::size_t>(), noun);
  };
  out << fmt::format("{} {}, {}, {} and {}", verb, count("visits", "visit"), count("searches", "search"),
                     count("pages", "page"), count("bookmarks", "bookmark"));
  if (erased["retracted"] != 0)
    out << "; " << count("retracted", "shared mark") << " to be erased at every member";
  out << ".\n";
}

void show_erased(std::ostream& out, const Json& erased) { show_counts(out, "Forgot", erased); }

void show_erasable(std::ostream& out, const Json& erased) { show_counts(out, "Would forget", erased); }

void show_periods(std::ostream& out, const Json& result) {
  const auto period = [&](const char* name, const char* otherwise) {
    const Json& days = result["retention"][name];
    return days.is_null() ? otherwise : "for " + counted(days.get<std::size_t>(), "day");
  };
  out << fmt::format("Visits are kept {}, and page text {}.\n", period("visit_days", "for ever"),
                     period("text_days", "as long"));
}

void show_retention(std::ostream& out, const Json& result) {
  show_periods(out, result);
  show_erased(out, result["erased"]);
}

void show_expirable(std::ostream& out, const Json& result) { show_erasable(out, result["erased"]); }

void show_hidden(std::ostream& out, const Json& list) {
  for (const Json& history : list["hidden"]) {
    out << fmt::format("{}  {}\n", clean_text(history["browser"].get<std::string>()),
                       counted(history["visits"].get<std::size_t>(), "hidden visit"));
  }
  out << (list["hidden"].empty() ? "No visits are hidden.\n"
                                 : "Decide with `waymark hidden erase` or `waymark hidden keep`.\n");
}

Action decides(bool erase, Show show) {
  return [erase, show](Invocation& in) {
    in.params["erase"] = erase;
    calls("history.decide", show)(in);
  };
}

void add_forget(const Command& waymark) {
  const Command forget =
      waymark.add("forget", "Erase activity for good, and take back its shared marks",
                  {"forget --url https://example.org/page", "forget --site example.org --dry-run",
                   "forget --query 'gift ideas'", "forget --since 1h"},
                  [](Invocation& in) {
                    calls("forget", in.params.contains("dry_run") ? show_erasable : show_erased)(in);
                  });
  forget.text("--url", "url", "One page").type("URL");
  forget.text("--site", "site", "A site and its subdomains").type("HOST");
  forget.text("--query", "query", "The searches for exactly these words");
  forget.text("--since", "since", "Everything from this time on").type("TIME");
  forget.toggle("--dry-run", "dry_run", "Only count");
}

void add_retention(const Command& waymark) {
  const Command retention =
      waymark.add("retention", "Show or set how long activity is kept",
                  {"retention", "retention --visit-days 365 --text-days 90 --dry-run"}, [](Invocation& in) {
                    const Show changed = in.params.contains("dry_run") ? show_expirable : show_retention;
                    calls("retention", in.params.empty() ? show_periods : changed)(in);
                  });
  retention.number("--visit-days", "visit_days", "Visits, searches and their marks; 0 is for ever");
  retention.number("--text-days", "text_days", "Page text; 0 is as long as visits");
  retention.toggle("--dry-run", "dry_run", "Only count what would be erased");
}

void add_hidden(const Command& waymark) {
  const Command hidden = waymark.add("hidden", "Decide on the visits of a browser whose history was cleared",
                                     {"hidden", "hidden erase"}, calls("history.hidden", show_hidden));
  for (const Command& verb :
       {hidden.add("erase", "Forget them", {"hidden erase"}, decides(true, show_erased)),
        hidden.add("keep", "Show them again", {"hidden keep"}, decides(false, show_nothing))}) {
    verb.text("BROWSER", "browser", "As `waymark hidden` lists it; default: all");
  }
}

}  // namespace

void add_forget_commands(const Command& waymark) {
  add_forget(waymark);
  add_retention(waymark);
  add_hidden(waymark);
}

}  // namespace waymark::cli
