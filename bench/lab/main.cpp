// waymark-lab measures the code that the agent runs.
#include <absl/strings/str_join.h>

#include <CLI/CLI.hpp>

#include "lab/pools/benchmarks.hpp"
#include "lab/rating_quality.hpp"
#include "lab/rerank_quality.hpp"
#include "lab/rerank_speed.hpp"
#include "lab/search_quality.hpp"
#include "lab/session_quality.hpp"
#include "lab/speed/host_latency.hpp"
#include "lab/speed/report.hpp"
#include "lab/speed/search_speed.hpp"

namespace {

using namespace waymark;

CLI::App* on_grown_pages(CLI::App* command, lab::SearchSpeedOptions& options) {
  command->add_option("CORPUS", options.corpus, "Pages as JSON Lines, or a folder of such files")
      ->required()
      ->check(CLI::ExistingPath);
  command->add_option("--pages", options.pages, "How many to grow from them")
      ->required()
      ->check(CLI::PositiveNumber);
  command->add_option("--seed", options.seed, "Of the pages and queries")->capture_default_str();
  return command;
}

CLI::App* add_speed_command(CLI::App& app, lab::SearchSpeedOptions& options) {
  CLI::App* command = on_grown_pages(
      app.add_subcommand("speed", "Time indexing and searching, beside other engines"), options);
  command->add_option("--engines", options.engines, "Which to run")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  command->add_option("--passes", options.passes, "Timed passes over the queries")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command
      ->add_option("--budget", options.budget_seconds,
                   "Seconds of searching, beyond which an engine gets fewer passes, then fewer queries")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command->add_option("--keep", options.keep,
                      "A folder in which to keep the pages and the peers' indexes for reuse");
  command->add_option("--times", options.times, "Where to write each query's times, as JSON Lines");
  return command;
}

CLI::App* add_gossip_command(CLI::App& app, lab::GossipOptions& options) {
  CLI::App* command = app.add_subcommand("gossip", "Measure what a pool costs its members");
  command->add_option("PART", options.part, "What to measure")
      ->required()
      ->check(CLI::IsMember({"intake", "exchange", "spread", "flood", "roster", "erasure"}));
  command->add_option("QUERIES", options.logs, "JSON Lines with a \"query\" in each")
      ->required()
      ->check(CLI::ExistingFile);
  command->add_option("--marks", options.marks, "Marks in the pool")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command->add_option("--members", options.members, "Members of it")
      ->check(CLI::Range(4, 16'000))
      ->capture_default_str();
  command->add_option("--days", options.days, "Days over which the marks were made")
      ->check(CLI::Range(1, 700))
      ->capture_default_str();
  command->add_option("--seed", options.seed, "Of the workload")->capture_default_str();
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("Measures Waymark.", "waymark-lab");
  app.require_subcommand(1)->fallthrough();
  bool one_line = false;
  app.add_flag("--json", one_line, "Print the figures as one line of JSON");
  std::vector<std::string> changes;
  app.add_option("--set", changes, "Change a weight, as in trust.hops=2")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  const auto weights = [&] { return parse_weights(absl::StrJoin(changes, "\n")); };
  Json figures;
  std::filesystem::path folder;
  std::filesystem::path out;
  const auto on_data_set = [&](const char* name, const char* help, std::function<void()> action) {
    CLI::App* command = app.add_subcommand(name, help)->callback(std::move(action));
    command->add_option("DIR", folder, "A data set")->required()->check(CLI::ExistingDirectory);
    command->add_option("--out", out, "Where to write the predictions")->required();
    return command;
  };

  on_data_set("sessions", "Cut each member's searches into sessions",
              [&] { figures = lab::session_quality(folder, weights(), out); });

  lab::RerankOptions reranking;
  CLI::App* rerank = on_data_set("rerank", "Answer each search as its member's agent would",
                                 [&] { figures = lab::rerank_quality(folder, reranking, weights(), out); });
  rerank->add_flag("--leave-out", reranking.leave_out, "Withhold the member's own history");
  rerank->add_flag("--cut", reranking.cut, "Share only what would leave by itself, with the queries cut");
  rerank->add_option("--baseline", reranking.baseline, "Use a global reputation in place of trust")
      ->check(CLI::IsMember({"ebay", "peertrust", "powertrust"}));

  lab::RatingFiles ratings;
  CLI::App* rating = app.add_subcommand("ratings", "Predict ratings as `recommend` would")->callback([&] {
    figures = lab::rating_quality(ratings, weights());
  });
  rating->add_option("TRAIN", ratings.train, "Lines of: user item rating")
      ->required()
      ->check(CLI::ExistingFile);
  rating->add_option("TRUST", ratings.trust, "Lines of: truster trustee")
      ->required()
      ->check(CLI::ExistingFile);
  rating->add_option("PAIRS", ratings.pairs, "Lines of: user item")->required()->check(CLI::ExistingFile);
  rating->add_option("--out", ratings.out, "Where to write the predictions")->required();

  std::string model;
  on_data_set("search", "Search a collection through a real agent", [&] {
    figures = lab::search_quality(folder, model, out);
  })->add_option("--model", model, "A scoring model other than the default");

  lab::SpeedOptions speed;
  CLI::App* timing =
      app.add_subcommand("rerank-speed", "Time rerank through the host, beside SQLite FTS5")->callback([&] {
        figures = lab::rerank_speed(speed);
      });
  timing->add_option("QUERIES", speed.logs, "JSON Lines with a \"query\" in each")
      ->required()
      ->check(CLI::ExistingFile);
  timing->add_option("--marks", speed.marks, "Marks in the pool")->capture_default_str();
  timing->add_option("--members", speed.members, "Members who made them")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  timing->add_option("--searches", speed.searches, "Searches to time")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  timing->add_option("--seed", speed.seed, "Of the workload")->capture_default_str();
  timing->add_option("--keep", speed.keep, "A new folder in which to leave profile/ and cases.jsonl")
      ->check(CLI::NonexistentPath);

  lab::SearchSpeedOptions search;
  const CLI::App* searching =
      add_speed_command(app, search)->callback([&] { figures = lab::search_speed(search); });

  on_grown_pages(app.add_subcommand("latency", "Time search through the host, and watch the idle agent"),
                 search)
      ->callback([&] { figures = lab::host_latency(search); });

  lab::GossipOptions gossip;
  add_gossip_command(app, gossip)->callback([&] { figures = lab::measure_gossip(gossip); });

  std::uint64_t first_seed = 1;
  std::uint64_t count = 1;
  CLI::App* schedules =
      app.add_subcommand("schedules", "Simulate pools through random faults, and check them")->callback([&] {
        figures = lab::run_schedules(first_seed, count);
      });
  schedules->add_option("--count", count, "How many; a single one tells its story on standard error")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  schedules->add_option("--seed", first_seed, "Of the first; the others count on")->capture_default_str();

  CLI11_PARSE(app, argc, argv);
  if (searching->parsed() && !one_line) {
    std::cout << lab::speed_table(figures);
  } else {
    std::cout << figures.dump(one_line ? -1 : 2) << '\n';
  }
  return schedules->parsed() && !figures["failures"].empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "waymark-lab: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
