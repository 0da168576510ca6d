#include "cli/show.hpp"

#include <fmt/format.h>

#include "cli/show_pools.hpp"
#include "text/clean.hpp"
#include "text/url.hpp"

namespace waymark::cli {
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

}  // namespace waymark::cli
