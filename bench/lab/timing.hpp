#pragma once

#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

#include "api/json.hpp"

namespace waymark::lab {

template <class Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// There must be at least one.
inline Json summarize(std::vector<double> times) {
  std::ranges::sort(times);
  const auto percentile = [&](std::size_t percent) {
    return rounded(times[(times.size() - 1) * percent / 100]);
  };
  return {{"mean_ms", rounded(std::reduce(times.begin(), times.end()) / static_cast<double>(times.size()))},
          {"p50_ms", percentile(50)},
          {"p95_ms", percentile(95)},
          {"p99_ms", percentile(99)}};
}

}  // namespace waymark::lab
