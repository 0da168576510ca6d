#pragma once

#include "lab/speed/engine.hpp"

namespace waymark::lab {

struct QueryTimes {
  std::size_t passes = 0;
  std::vector<Timing> medians;  // Over the passes, for the first so many queries.
};

// After a pass to warm up, the engines take turns at timed ones, so that a slow spell of the machine falls on
// all. An engine that would exceed its budget gets fewer passes, and if even one is too much, fewer queries.
std::vector<QueryTimes> time_passes(const std::vector<TimeQueries>& engines,
                                    std::span<const SpeedQuery> queries, std::size_t passes,
                                    double budget_seconds);

}  // namespace waymark::lab
