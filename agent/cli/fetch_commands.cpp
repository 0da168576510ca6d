#include "cli/commands.hpp"

namespace waymark::cli {

void add_fetch_commands(const Command& /*waymark*/) {}

}  // namespace waymark::cli
