#pragma once

#include "cli/console.hpp"

namespace waymark::cli {

// Prints the agent's checks, or those that can be made without it. Throws afterwards if any has failed.
void doctor(const Console& console);

}  // namespace waymark::cli
