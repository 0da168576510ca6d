// The commands that are more than one call of a method.
#pragma once

#include "cli/console.hpp"

namespace waymark::cli {

void stop(const Console& console);
void join_pool(Console& console, Json params);

}  // namespace waymark::cli
