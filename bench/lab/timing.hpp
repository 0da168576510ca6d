#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "api/json.hpp"

namespace waymark::lab {

template <class Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// User and system time of all a process's threads so far; by default, of this one.
inline double cpu_seconds(int process = 0) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("cannot read the processor time of a process");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

template <class Work>
double cpu_seconds_of(Work work, int process = 0) {
  const double start = cpu_seconds(process);
  work();
  return cpu_seconds(process) - start;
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
