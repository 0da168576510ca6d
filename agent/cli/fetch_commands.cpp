#include <fmt/core.h>

#include <iostream>
#include <thread>

#include "cli/commands.hpp"
#include "extract/html.hpp"
#include "text/clean.hpp"
#include "text/url.hpp"

namespace waymark::cli {
namespace {

constexpr std::chrono::milliseconds kGlance{250};
constexpr std::chrono::seconds kBetweenReports{5};

std::string counts(const Json& progress) {
  const auto count = [&](const char* name) { return progress[name].get<std::int64_t>(); };
  return fmt::format("{} fetched, {} failed, {} waiting, {} withheld because the URL looks private",
                     count("fetched"), count("failed"), count("waiting"), count("withheld"));
}

void show_progress(std::ostream& out, const Json& progress) {
  out << (progress["running"].get<bool>() ? "Fetching: " : "Not fetching: ") << counts(progress) << ".\n";
  for (const Json& problem : progress["problems"]) {
    out << fmt::format("  {}: {}\n", clean_text(problem["url"].get<std::string>(), kMaxUrlBytes),
                       clean_text(problem["reason"].get<std::string>()));
  }
}

Json wait_for_end(Console& console, Json progress) {
  if (!console.json && progress["waiting"] != 0)
    std::cerr << "Fetching goes on after Ctrl-C; `waymark fetch --stop` ends it.\n";
  std::chrono::steady_clock::time_point next_report;
  for (std::string reported; progress["running"].get<bool>();
       progress = console.call("fetch.status", Json::object())) {
    if (!console.json && counts(progress) != reported && std::chrono::steady_clock::now() >= next_report) {
      reported = counts(progress);
      next_report = std::chrono::steady_clock::now() + kBetweenReports;
      std::cerr << reported << '\n';
    }
    std::this_thread::sleep_for(kGlance);
  }
  return progress;
}

void fetch(Invocation& in) {
  const auto took = [&](const char* flag) { return in.params.erase(flag) != 0; };
  if (took("read_html")) return filter_html();
  if (took("stop")) return calls("fetch.stop", show_progress)(in);
  if (took("status")) return calls("fetch.status", show_progress)(in);
  const bool background = took("background");
  const Json started = in.console.call("fetch.start", in.params);
  in.console.print(background ? started : wait_for_end(in.console, started), show_progress);
}

}  // namespace

void add_fetch_commands(const Command& waymark) {
  const Command command = waymark.add(
      "fetch", "Download the text of visited pages that have none, without cookies",
      {"fetch", "fetch --site docs.example.org --since 90d --background", "fetch --status", "fetch --stop"},
      fetch);
  const Option stop = command.toggle("--stop", "stop", "Stop; `waymark fetch` takes it up again");
  const Option status = command.toggle("--status", "status", "Show how far it has come").excludes(stop);
  for (Option option : {command.text("--site", "site", "Only this site and its subdomains").type("HOST"),
                        command.text("--since", "since", "Only pages visited from this time on").type("TIME"),
                        command.toggle("--retry", "retry", "Also the pages that failed before"),
                        command.toggle("--background", "background", "Do not wait for the end")}) {
    option.excludes(stop).excludes(status);
  }
  command.toggle("--read-html", "read_html", "").hidden();
}

}  // namespace waymark::cli
