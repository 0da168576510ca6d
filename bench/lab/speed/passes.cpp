#include "lab/speed/passes.hpp"

#include <algorithm>

#include "lab/speed/interruption.hpp"

namespace waymark::lab {
namespace {

QueryTimes warm_up(const TimeQueries& engine, std::span<const SpeedQuery> queries, std::size_t passes,
                   double budget_ms) {
  std::size_t count = 0;
  double spent_ms = 0;
  do {
    throw_if_interrupted();
    spent_ms += engine(queries.subspan(count, 1)).front().ms;
  } while (++count < queries.size() && spent_ms < budget_ms / 2);
  const double affordable = std::clamp(budget_ms / spent_ms - 1, 1.0, static_cast<double>(passes));
  return {static_cast<std::size_t>(affordable), std::vector<Timing>(count)};
}

Timing median_of(const std::vector<std::vector<Timing>>& passes, std::size_t query) {
  std::vector<double> times(passes.size());
  std::ranges::transform(passes, times.begin(),
                         [&](const std::vector<Timing>& pass) { return pass[query].ms; });
  std::ranges::sort(times);
  return {(times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2, passes.front()[query].hits};
}

}  // namespace

std::vector<QueryTimes> time_passes(const std::vector<TimeQueries>& engines,
                                    std::span<const SpeedQuery> queries, std::size_t passes,
                                    double budget_seconds) {
  std::vector<QueryTimes> times;
  times.reserve(engines.size());
  for (const TimeQueries& engine : engines)
    times.push_back(warm_up(engine, queries, passes, budget_seconds * 1000));
  std::vector<std::vector<std::vector<Timing>>> timed(engines.size());
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < engines.size(); ++at) {
      throw_if_interrupted();
      if (pass < times[at].passes) timed[at].push_back(engines[at](queries.first(times[at].medians.size())));
    }
  }
  for (std::size_t at = 0; at < engines.size(); ++at) {
    for (std::size_t query = 0; query < times[at].medians.size(); ++query)
      times[at].medians[query] = median_of(timed[at], query);
  }
  return times;
}

}  // namespace waymark::lab
