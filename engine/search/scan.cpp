#include "search/range_bounds.hpp"
#include "search/range_scorer.hpp"

namespace waymark {
namespace {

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

void score_all(const Scan& scan, RangeScorer& scorer, const Candidates& candidates) {
  with_best_vectors([&] {
    for (std::size_t at = 0, ahead = 0; at < candidates.size(); ++at) {
      for (; ahead < std::min(at + kLookahead, candidates.size()); ++ahead) {
        if (candidates[ahead].bound >= scan.floor()) scorer.prefetch(candidates[ahead].range);
      }
      if (candidates[at].bound >= scan.floor()) scorer.score(candidates[at].range, candidates[at].pages);
    }
  });
}

// The likeliest go first, to raise the threshold.
template <class Source>
void score_in_rounds(const Scan& scan, RangeScorer& scorer, Source& source) {
  thread_local Candidates candidates;
  for (int round = 0; source.take(round, candidates); ++round) score_all(scan, scorer, candidates);
}

}  // namespace

void find_best(const Scan& scan) {
  const SizedNeeds needs = size_needs(scan);
  if (!needs.empty() && needs.front().postings == 0) return;
  RangeScorer scorer(scan);
  if (scorer.highest() < scan.floor()) return;

  RarePages rare(scan, needs);
  score_in_rounds(scan, scorer, rare);
  if (rare.are_all()) return;

  scorer.leave_out(rare);
  if (scorer.highest() < scan.floor()) return;
  RangeBounds ranges(scan, needs);
  score_in_rounds(scan, scorer, ranges);
}

}  // namespace waymark
