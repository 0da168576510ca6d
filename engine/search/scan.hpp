// One query's work in one segment.
#pragma once

#include <limits>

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
  PeakScale scale;
  const Period* period;
  TopHits& top;

  // Bounds are summed in another order than scores, so they may come out lower by a rounding.
  static constexpr float kSlack = 0.9999F;
  static constexpr float kLeastBound = 1e-30F;

  // What a bound must reach.
  float floor() const { return std::max(top.threshold() * kSlack, std::numeric_limits<float>::min()); }

  // A page that is not retired, with its score before the boost.
  void offer(std::uint32_t page, float score, std::uint32_t words) const {
    // A query without words lists its pages by time alone.
    const Hit hit{plan.scored.empty() ? 1 : score * part.boosts->pages[page].boost(), part_number, page,
                  words, &part.segment->pages()[page]};
    if (hit.score < top.threshold() || !top.admits(hit)) return;
    if ((plan.is_plain || matcher.matches(page)) && (period == nullptr || period->holds(*hit.facts)))
      top.add(hit);
  }

  std::uint32_t ranges() const { return ranges_for(part.segment->size()); }
  PeakBound bound_of(SlotNumber slot) const { return {plan.slots[slot].scorer, scale}; }
};

// The plan's needs, with how many postings each has in this segment, the fewest first.
struct SizedNeed {
  std::uint32_t postings = 0;
  const SlotNumbers* slots = nullptr;
};
using SizedNeeds = absl::InlinedVector<SizedNeed, 6>;

// Memory is asked for this many candidates ahead.
inline constexpr std::size_t kLookahead = 8;

// Pages of one range that are worth a closer look.
struct Candidate {
  std::uint32_t range = 0;
  PageMask pages = 0;
  float bound = 0;
};
using Candidates = std::vector<Candidate>;

// Offers `scan.top` every match that could be among the best. It gives what scoring every page would.
void find_best(const Scan& scan);

}  // namespace waymark
