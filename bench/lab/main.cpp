// waymark-lab measures the code that the agent runs.
#include <CLI/CLI.hpp>

#include "lab/rerank_quality.hpp"
#include "lab/rerank_speed.hpp"
#include "lab/session_quality.hpp"

namespace {

using namespace waymark;

int run(int argc, char** argv) {
  CLI::App app("Measures Waymark. Each command prints its figures as JSON.", "waymark-lab");
  app.require_subcommand(1)->fallthrough();
  bool one_line = false;
  app.add_flag("--json", one_line, "Print them on one line");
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
              [&] { figures = lab::session_quality(folder, out); });

  bool leave_out = false;
  on_data_set("rerank", "Answer each search as its member's agent would", [&] {
    figures = lab::rerank_quality(folder, leave_out, out);
  })->add_flag("--leave-out", leave_out, "Withhold the member's own history");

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

  CLI11_PARSE(app, argc, argv);
  std::cout << figures.dump(one_line ? -1 : 2) << '\n';
  return EXIT_SUCCESS;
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
