#include <iostream>

#include "cli/commands.hpp"
#include "text/clean.hpp"

int main(int argc, char** argv) {
  try {
    return waymark::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "waymark: " << waymark::clean_text(error.what()) << '\n';
  }
  return EXIT_FAILURE;
}
