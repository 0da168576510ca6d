#include "lab/pools/benchmarks.hpp"

#include <iostream>

#include "lab/pools/schedule.hpp"
#include "lab/timing.hpp"

namespace waymark::lab {

Json measure_gossip(const GossipOptions& options) {
  const std::map<std::string, Json (*)(const GossipOptions&)> parts{
      {"intake", measure_intake}, {"exchange", measure_exchange}, {"spread", measure_spread},
      {"flood", measure_flood},   {"roster", measure_roster},     {"erasure", measure_erasure}};
  return parts.at(options.part)(options);
}

Json run_schedules(std::uint64_t first_seed, std::uint64_t count) {
  Happenings happenings;
  Json failures = Json::array();
  for (std::uint64_t seed = first_seed; seed - first_seed < count; ++seed) {
    const std::string problem = run_schedule(seed, happenings, count == 1 ? &std::cerr : nullptr);
    if (!problem.empty()) failures.push_back({{"seed", seed}, {"problem", problem}});
  }
  return {{"schedules", count},
          {"failures", std::move(failures)},
          {"cpu_s", rounded(cpu_seconds())},
          {"happenings", happenings}};
}

}  // namespace waymark::lab
