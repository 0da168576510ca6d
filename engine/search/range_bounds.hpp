// For every range of a segment at once: which of its pages may match, and the most that one can score.
#pragma once

#include "search/scan.hpp"

namespace waymark {

inline constexpr std::uint32_t kLanes = 64;  // Both arrays are padded with zeros to a multiple of this.

// The plan's needs, with how many postings each has in this segment, the fewest first.
struct SizedNeed {
  std::uint32_t postings = 0;
  const SlotNumbers* slots = nullptr;
};
using SizedNeeds = absl::InlinedVector<SizedNeed, 6>;
SizedNeeds size_needs(const Scan& scan);

// Returns how many ranges have a page left.
std::uint32_t find_candidates(const Scan& scan, const SizedNeeds& needs, std::vector<PageMask>& masks);

// Positive for each range with a candidate, and 0 for the others.
void bound_ranges(const Scan& scan, std::span<const PageMask> masks, std::uint32_t candidates,
                  std::vector<float>& bounds);

}  // namespace waymark
