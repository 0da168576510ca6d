#include <iostream>

#include "cli/commands.hpp"
#include "text/clean.hpp"

int main(int argc, char** argv) {
  try {
    return waymark::cli::run(argc, argv, [](const waymark::cli::Command& command) {
      using namespace waymark::cli;
      for (const auto add :
           {add_search_commands, add_import_commands, add_fetch_commands, add_forget_commands,
            add_ranking_commands, add_session_commands, add_standing_commands, add_pool_commands,
            add_outbox_commands, add_ledger_commands, add_site_commands, add_agent_commands}) {
        add(command);
      }
    });
  } catch (const std::exception& error) {
    std::cerr << "waymark: " << waymark::clean_text(error.what()) << '\n';
  }
  return EXIT_FAILURE;
}
