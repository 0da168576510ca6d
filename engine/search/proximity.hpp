#pragma once

#include "search/hits.hpp"
#include "search/matcher.hpp"

namespace waymark {

// So many of the best pages are ranked again with it. It only adds, so the later ones stay behind them.
inline constexpr std::size_t kProximityDepth = 20;

// Whether the plan has two things that could be near each other.
bool has_neighbours(const Plan& plan);

// Raises the scores of the pages that have neighbours of the query close together.
void add_proximity(const Plan& plan, const Snapshot& index, const LengthFactors& factors,
                   std::span<Matcher> matchers, std::span<Hit> hits);

}  // namespace waymark
