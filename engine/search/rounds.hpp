// Takes the highest of many bounds first, a batch at a time, without sorting them all.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/vectors.hpp"

namespace waymark {

inline constexpr std::uint32_t kLanes = 64;

// Bounds are padded with zeros to this size.
inline std::size_t in_whole_lanes(std::size_t count) { return (count + kLanes - 1) / kLanes * kLanes; }

inline std::uint32_t count_reaching(std::span<const float> bounds, float least) {
  std::uint32_t count = 0;
  for (const float bound : bounds) count += bound >= least ? 1 : 0;
  return count;
}

// A bound that somewhat over `wanted` reach in round 0, some hundreds in the next two, and then `floor`. The
// highest of each lane is found at the speed of memory, where selecting among all would take longer than the
// search.
inline float cut_for(std::span<const float> bounds, int round, std::size_t wanted, float floor) {
  constexpr int kLastRound = 3;
  if (round == kLastRound || (round > 0 && count_reaching(bounds, floor) <= 4 * kLanes)) return floor;
  std::array<float, kLanes> highest{};
  for (std::size_t start = 0; start < bounds.size(); start += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      highest[lane] = larger(highest[lane], bounds[start + lane]);
  }
  const std::size_t lanes = round == 0 ? std::min<std::size_t>(wanted + 2, kLanes) : kLanes;
  float cut = floor;
  for (const float value : highest) cut = larger(cut, count_reaching(highest, value) >= lanes ? value : 0);
  return cut;
}

// Calls `visit(index, bound)`, in order, for each that reaches the cut, and sets it to 0.
template <class Visit>
void take_reaching(std::span<float> bounds, float cut, Visit visit) {
  for (std::uint32_t start = 0; start < bounds.size(); start += 32) {
    for (std::uint32_t lanes = lanes_reaching(&bounds[start], cut); lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t index = start + std::countr_zero(lanes);
      visit(index, std::exchange(bounds[index], 0.0F));
    }
  }
}

}  // namespace waymark
