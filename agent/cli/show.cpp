#include "cli/show.hpp"

#include <fmt/format.h>

#include "cli/show_pools.hpp"
#include "text/clean.hpp"
#include "text/url.hpp"

namespace waymark::cli {
namespace {

std::string past_performance(const Json& searcher) {
  return searcher.contains("past_performance") ? fmt::format("{:.2f}", real(searcher["past_performance"]))
                                               : "new";
}

}  // namespace

std::string text(const Json& value) { return clean_text(value.get_ref<const std::string&>(), kMaxUrlBytes); }

double real(const Json& value) { return value.get<double>(); }

std::string count(const Json& value, std::string_view noun) {
  return counted(value.get<std::size_t>(), noun);
}

std::string joined(const Json& values) {
  std::string line;
  for (const Json& value : values) line += (line.empty() ? "" : ", ") + text(value);
  return line;
}

std::string member_name(const Json& member) {
  return fmt::format("{} ({})", text(member["name"]), text(member["pool"]));
}

std::string counted(std::size_t count, std::string_view noun) {
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

void show_nothing(std::ostream& /*out*/, const Json& /*result*/) {}

void show_status(std::ostream& out, const Json& status) {
  out << fmt::format("Waymark {}, process {}, {}\nProfile: {}\n{} in {}; {}, {}\n\n", text(status["version"]),
                     status["pid"].get<int>(), status["paused"].get<bool>() ? "paused" : "running",
                     text(status["profile"]), count(status["searches"], "search"),
                     count(status["sessions"], "session"), count(status["visits"], "visit"),
                     count(status["marks"], "mark"));
  show_pools(out, status);
}

void show_paused(std::ostream& out, const Json& settings) {
  out << (settings["paused"].get<bool>() ? "Paused. Nothing is recorded until `waymark resume`.\n"
                                         : "Recording.\n");
}

void show_sites(std::ostream& out, const Json& settings) {
  for (const char* state : {"blocked", "allowed"}) {
    for (const Json& site : settings[state]) out << state << "  " << text(site) << '\n';
  }
}

void show_ranking(std::ostream& out, const Json& ranking) {
  int place = 0;
  for (const Json& result : ranking["results"]) {
    const std::string title = text(result["title"]);
    out << fmt::format("{:>3}. {}{}{}\n", ++place, title.empty() ? "" : title + "  ", text(result["url"]),
                       result.value("added", false) ? "  [added]" : "");
    for (const Json& reason : result.value("reasons", Json::array()))
      out << "       " << text(reason) << '\n';
  }
}

void show_sessions(std::ostream& out, const Json& list) {
  for (const Json& session : list["sessions"]) {
    out << text(session["start"]) << '\n';
    for (const Json& search : session["searches"]) {
      out << "  " << text(search["query"]) << '\n';
      for (const Json& page : search["pages"]) {
        const std::string seconds =
            page["seconds"].is_null() ? "" : fmt::format("  {:.0f} s", real(page["seconds"]));
        out << fmt::format("    {:+.2f}  {}{}  {}\n", real(page["weight"]), text(page["url"]), seconds,
                           joined(page["evidence"]));
      }
    }
  }
  out << list["sessions"].size() << " of " << count(list["total"], "session") << ".\n";
}

void show_expertise(std::ostream& out, const Json& expertise) {
  const Json& me = expertise["me"];
  out << fmt::format(
      "You: {:.2f}, from {} and {} ({:.1f} hours)\n  past performance {}, experience {:.2f}, competence "
      "{:.2f}\n",
      real(me["score"]), count(me["searches"], "search"), count(me["pages"], "page"), real(me["hours"]),
      past_performance(me), real(me["experience"]), real(me["competence"]));
  if (!expertise["members"].empty()) out << "\nscore  past  experience  competence  factor  member\n";
  for (const Json& member : expertise["members"]) {
    out << fmt::format("{:5.2f}  {:>4}  {:>8}/3  {:>8}/3  {:6.2f}  {}\n", real(member["score"]),
                       past_performance(member), member["levels"]["experience"].get<int>(),
                       member["levels"]["competence"].get<int>(), real(member["factor"]),
                       member_name(member));
  }
}

void show_trust(std::ostream& out, const Json& trust) {
  out << (trust["members"].empty() ? "There are no other members.\n"
                                   : "trust  prior  agreed  disagreed  member\n");
  for (const Json& member : trust["members"]) {
    out << fmt::format("{:5.2f}  {:5.2f}  {:6.1f}  {:9.1f}  {}\n", real(member["trust"]),
                       real(member["prior"]), real(member["agreed"]), real(member["disagreed"]),
                       member_name(member));
  }
}

}  // namespace waymark::cli
