#pragma once

#include "search/matcher.hpp"

namespace waymark {

// So many of the best pages are ranked again with it. It only adds, so the later ones stay behind them.
inline constexpr std::size_t kProximityDepth = 20;

// Whether the plan has two things that could be near each other.
bool has_neighbours(const Plan& plan);

// What a page earns for having neighbours of the query close together.
float proximity(const Plan& plan, Matcher& matcher, std::uint32_t page, float length_factor);

}  // namespace waymark
