#pragma once

#include "cli/show.hpp"

namespace waymark::cli {

// Who can reach whom in a pool.
void show_reach(std::ostream& out, const Json& pool);

}  // namespace waymark::cli
