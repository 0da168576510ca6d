// One query's work in one segment.
#pragma once

#include "search/hits.hpp"
#include "search/matcher.hpp"

namespace waymark {

// The time in which a page must have been seen.
struct Period {
  std::uint32_t first = 1;  // In minutes, as in PageFacts.
  std::uint32_t last = ~0U;
  std::function<bool(PageKey)> confirm;  // Asked if the facts leave it open.

  bool may_hold(const PageFacts& page) const { return page.last >= first && page.first <= last; }
  bool holds(const PageFacts& page) const {
    const auto inside = [&](std::uint32_t minute) { return minute > first && minute < last; };
    return may_hold(page) && (inside(page.first) || inside(page.last) || confirm(page.key));
  }
};

struct Scan {
  const Plan& plan;
  const Part& part;
  std::uint32_t part_number;
  Matcher& matcher;
  const LengthFactors& factors;
  float peak_scale;
  const Period* period;
  TopHits& top;

  // Bounds are summed in another order than scores, so they may come out lower by a rounding.
  static constexpr float kSlack = 0.9999F;

  std::uint32_t ranges() const { return ranges_for(part.segment->size()); }
  float bound(SlotNumber slot, Peak peak) const {
    return peak == 0 ? 0 : plan.slots[slot].scorer.bound(frequency_under(peak) * peak_scale);
  }
};

// Offers `scan.top` every match that could be among the best. It gives what scoring every page would.
void find_best(const Scan& scan);

}  // namespace waymark
