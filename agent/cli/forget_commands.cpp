#include "cli/commands.hpp"

namespace waymark::cli {

void add_forget_commands(const Command& /*waymark*/) {}

}  // namespace waymark::cli
