#pragma once

#include "cli/show.hpp"

namespace waymark::cli {

void show_mark(std::ostream& out, const Json& mark);

}  // namespace waymark::cli
