#pragma once

#include "cli/command.hpp"

namespace waymark::cli {

void add_member_commands(const Command& pool);

}  // namespace waymark::cli
