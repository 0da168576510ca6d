// The commands that are more than one call of a method.
#pragma once

#include <string>
#include <vector>

#include "cli/console.hpp"

namespace waymark::cli {

void stop(const Console& console);
void join_pool(Console& console, Json params);

enum class Decision : std::uint8_t { approve, discard };
void decide(Console& console, Decision decision, Json params, const std::vector<std::string>& ids);

}  // namespace waymark::cli
