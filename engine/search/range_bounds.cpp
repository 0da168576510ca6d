#include "search/range_bounds.hpp"

#include "base/vectors.hpp"

namespace waymark {
namespace {

// Reading a list whole pays if it has at most so many postings for each range that might otherwise be
// entered.
constexpr std::uint32_t kPostingsPerMask = 8;
constexpr std::uint32_t kPostingsPerBound = 4;
constexpr float kLeastBound = 1e-30F;

void add_pages(Postings& postings, std::uint32_t candidates, std::span<PageMask> masks,
               std::uint32_t ranges) {
  const Peak* peaks = postings.range_peaks();
  PageMask* __restrict out = masks.data();
  if (peaks != nullptr && postings.head().pages > candidates * kPostingsPerMask) {
    for (std::uint32_t range = 0; range < ranges; ++range) out[range] |= peaks[range] == 0 ? 0 : ~PageMask{0};
  } else {
    postings.each_page(
        [&](std::uint32_t page) { out[page / kRangePages] |= PageMask{1} << (page % kRangePages); });
  }
}

// Leaves them as they are if that would take too long.
void narrow(const Scan& scan, const SlotNumbers& need, std::uint32_t candidates, std::span<PageMask> masks) {
  thread_local std::vector<PageMask> allowed;
  for (const SlotNumber slot : need) {
    for (const Matcher::List& list : scan.matcher.lists(slot)) {
      if (list.postings.range_peaks() == nullptr &&
          list.postings.head().pages > candidates * kPostingsPerMask * 4)
        return;
    }
  }
  allowed.assign(masks.size(), 0);
  for (const SlotNumber slot : need) {
    for (Matcher::List& list : scan.matcher.lists(slot))
      add_pages(list.postings, candidates, allowed, scan.ranges());
  }
  std::ranges::transform(masks, allowed, masks.begin(), std::bit_and());
}

void narrow(const Period& period, std::span<const PageFacts> pages, std::span<PageMask> masks) {
  for (std::uint32_t page = 0; page < pages.size(); ++page) {
    masks[page / kRangePages] &= ~(PageMask{period.may_hold(pages[page]) ? 0U : 1U} << (page % kRangePages));
  }
}

std::uint32_t count_candidates(std::span<const PageMask> masks) {
  std::uint32_t count = 0;
  for (const PageMask mask : masks) count += mask != 0 ? 1 : 0;
  return count;
}

void add_peaks(const Scan& scan, SlotNumber slot, const Peak* __restrict peaks, float* __restrict bounds) {
  const TermScorer scorer = scan.plan.slots[slot].scorer;
  const std::uint32_t ranges = scan.ranges();
  if (!scorer.saturates()) {
    std::array<float, 256> table{};
    for (std::size_t peak = 0; peak < table.size(); ++peak)
      table[peak] = scan.bound(slot, static_cast<Peak>(peak));
    for (std::uint32_t range = 0; range < ranges; ++range) bounds[range] += table[peaks[range]];
    return;
  }
  const float scale = scan.peak_scale;
  for (std::uint32_t range = 0; range < ranges; ++range)
    bounds[range] += scorer.saturation(frequency_under(peaks[range]) * scale);
}

void add_scores(const Scan& scan, SlotNumber slot, Postings& postings, float* bounds) {
  const TermScorer scorer = scan.plan.slots[slot].scorer;
  const Norm* norms = scan.part.segment->norms().data();
  const float* factors = scan.factors.data();
  thread_local std::vector<float> best;
  best.assign(scan.ranges(), 0);
  float* __restrict highest = best.data();
  postings.each([&](std::uint32_t page, std::uint32_t count) {
    const float score = scorer.score(count, factors[norms[page]]) + kLeastBound;
    highest[page / kRangePages] = std::max(highest[page / kRangePages], score);
  });
  for (std::size_t range = 0, ranges = best.size(); range < ranges; ++range) bounds[range] += highest[range];
}

// Whether a page matches only if it scores, so that the bounds alone tell the candidates.
bool is_plain(const Scan& scan, const SizedNeeds& needs) {
  return needs.size() == 1 && scan.period == nullptr &&
         std::ranges::all_of(*needs.front().slots,
                             [&](SlotNumber slot) { return scan.plan.slots[slot].weight > 0; }) &&
         scan.plan.scored.size() <= needs.front().slots->size();
}

}  // namespace

SizedNeeds size_needs(const Scan& scan) {
  SizedNeeds needs;
  for (const SlotNumbers& slots : scan.plan.needs) {
    SizedNeed& need = needs.emplace_back(SizedNeed{0, &slots});
    for (const SlotNumber slot : slots) {
      for (const Matcher::List& list : scan.matcher.lists(slot)) need.postings += list.postings.head().pages;
    }
  }
  std::ranges::sort(needs, {}, &SizedNeed::postings);
  return needs;
}

std::uint32_t find_candidates(const Scan& scan, const SizedNeeds& needs, std::vector<PageMask>& masks) {
  masks.assign(scan.ranges(), ~PageMask{0});
  masks.resize(std::size_t{scan.ranges() + kLanes - 1} / kLanes * kLanes);
  if (is_plain(scan, needs)) return scan.ranges();
  return with_best_vectors([&] {
    if (scan.period != nullptr) narrow(*scan.period, scan.part.segment->pages(), masks);
    std::uint32_t candidates = count_candidates(masks);
    for (std::size_t need = 0; need < needs.size() && candidates > 0; ++need) {
      narrow(scan, *needs[need].slots, candidates, masks);
      candidates = count_candidates(masks);
    }
    return candidates;
  });
}

void bound_ranges(const Scan& scan, std::span<const PageMask> masks, std::uint32_t candidates,
                  std::vector<float>& bounds) {
  bounds.assign(masks.size(), 0);
  with_best_vectors([&] {
    float* __restrict sums = bounds.data();
    float everywhere = scan.plan.scored.empty() ? 1 : 0;
    for (const SlotNumber slot : scan.plan.scored) {
      for (Matcher::List& list : scan.matcher.lists(slot)) {
        if (const Peak* peaks = list.postings.range_peaks()) {
          add_peaks(scan, slot, peaks, sums);
        } else if (list.postings.head().pages <= candidates * kPostingsPerBound) {
          add_scores(scan, slot, list.postings, sums);
        } else {
          everywhere += scan.bound(slot, list.postings.head().peak);
        }
      }
    }
    if (candidates < scan.ranges() || !is_plain(scan, size_needs(scan))) everywhere += kLeastBound;
    const float* boosts = scan.part.boosts->ranges.data();
    for (std::uint32_t range = 0, ranges = scan.ranges(); range < ranges; ++range) {
      const float bound = (sums[range] + everywhere) * boosts[range];
      sums[range] = masks[range] == 0 ? 0 : bound;
    }
  });
}

}  // namespace waymark
