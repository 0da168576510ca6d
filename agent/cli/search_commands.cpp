#include "cli/commands.hpp"

namespace waymark::cli {

void add_search_commands(const Command& /*waymark*/) {}

}  // namespace waymark::cli
