#pragma once

#include "api/json.hpp"
#include "lab/speed/passes.hpp"

namespace waymark::lab {

// Percentiles, mean and hits: of all the queries, of each set and of each kind.
Json summarize_times(const QueryTimes& times, std::span<const SpeedQuery> queries);

// The figures of `search_speed` for people, each with its ratio to the best peer's.
std::string speed_table(const Json& figures);

}  // namespace waymark::lab
