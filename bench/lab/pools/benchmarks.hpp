// The lab's commands about pools. docs/measurements.md gives the method of each.
#pragma once

#include <filesystem>
#include <vector>

#include "api/json.hpp"

namespace waymark::lab {

struct GossipOptions {
  std::string part;
  std::vector<std::filesystem::path> logs;
  std::size_t marks = 100'000;
  std::size_t members = 200;
  std::size_t days = 365;
  std::uint64_t seed = 1;
};

Json measure_gossip(const GossipOptions& options);

// Its parts.
Json measure_intake(const GossipOptions& options);
Json measure_exchange(const GossipOptions& options);
Json measure_spread(const GossipOptions& options);
Json measure_flood(const GossipOptions& options);
Json measure_roster(const GossipOptions& options);
Json measure_erasure(const GossipOptions& options);

Json run_schedules(std::uint64_t first_seed, std::uint64_t count);

}  // namespace waymark::lab
