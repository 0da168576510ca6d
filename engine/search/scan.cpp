#include "search/scan.hpp"

#include <limits>

#include "base/vectors.hpp"
#include "search/range_bounds.hpp"
#include "search/range_scorer.hpp"

namespace waymark {
namespace {

// So few ranges are entered sooner than they are bounded.
constexpr std::uint32_t kFewRanges = 48;
constexpr int kRounds = 3;

struct Candidate {
  std::uint32_t range = 0;
  PageMask pages = 0;
  float bound = std::numeric_limits<float>::max();
};
using Candidates = std::vector<Candidate>;

void score_all(const Scan& scan, RangeScorer& scorer, const Candidates& candidates) {
  with_best_vectors([&] {
    for (const Candidate& candidate : candidates) {
      if (candidate.bound >= scan.top.threshold() * Scan::kSlack)
        scorer.score(candidate.range, candidate.pages);
    }
  });
}

void list_pages(const Scan& scan, const SlotNumbers& slots, Candidates& candidates) {
  for (const SlotNumber slot : slots) {
    for (Matcher::List& list : scan.matcher.lists(slot)) {
      list.postings.each_page([&](std::uint32_t page) {
        candidates.push_back({page / kRangePages, PageMask{1} << (page % kRangePages)});
      });
    }
  }
  std::ranges::sort(candidates, {}, &Candidate::range);
  std::size_t kept = 0;
  for (std::size_t at = 1; at < candidates.size(); ++at) {
    if (candidates[at].range == candidates[kept].range) {
      candidates[kept].pages |= candidates[at].pages;
    } else {
      candidates[++kept] = candidates[at];
    }
  }
  candidates.resize(kept + 1);
}

// A bound that some tens of ranges reach in the first round, and some hundreds in the next. The highest of
// each lane is found at the speed of memory, where selecting among all would take longer than the search.
float next_cut(std::span<const float> bounds, int round) {
  std::array<float, kLanes> highest{};
  for (std::size_t start = 0; start < bounds.size(); start += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      highest[lane] = std::max(highest[lane], bounds[start + lane]);
  }
  if (round > 0) return std::ranges::min(highest);
  std::ranges::nth_element(highest, highest.begin() + kLanes / 2);
  return highest[kLanes / 2];
}

// Takes the ranges whose bounds reach the cut.
void take_ranges(std::span<float> bounds, std::span<const PageMask> masks, float cut,
                 Candidates& candidates) {
  candidates.clear();
  for (std::uint32_t start = 0; start < bounds.size(); start += 32) {
    for (std::uint32_t lanes = lanes_reaching(&bounds[start], cut); lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t range = start + std::countr_zero(lanes);
      candidates.push_back({range, masks[range], std::exchange(bounds[range], 0.0F)});
    }
  }
}

}  // namespace

void find_best(const Scan& scan) {
  const SizedNeeds needs = size_needs(scan);
  if (!needs.empty() && needs.front().postings == 0) return;
  RangeScorer scorer(scan);
  if (scorer.highest() < scan.top.threshold() * Scan::kSlack) return;

  thread_local Candidates candidates;
  candidates.clear();
  if (!needs.empty() && needs.front().postings <= kFewRanges) {
    list_pages(scan, *needs.front().slots, candidates);
    score_all(scan, scorer, candidates);
    return;
  }

  thread_local std::vector<PageMask> masks;
  thread_local std::vector<float> bounds;
  const std::uint32_t count = find_candidates(scan, needs, masks);
  if (count == 0) return;
  bound_ranges(scan, masks, count, bounds);
  // The likeliest ranges go first, to raise the threshold; within a round, in the order of the postings.
  for (int round = count <= kFewRanges ? kRounds : 0;; ++round) {
    const float floor = std::max(scan.top.threshold() * Scan::kSlack, std::numeric_limits<float>::min());
    const float cut = with_best_vectors([&] {
      const float reached = round < kRounds ? std::max(next_cut(bounds, round), floor) : floor;
      take_ranges(bounds, masks, reached, candidates);
      return reached;
    });
    score_all(scan, scorer, candidates);
    if (cut <= std::max(floor, scan.top.threshold() * Scan::kSlack)) return;
  }
}

}  // namespace waymark
