#include "trust/assessor.hpp"

#include "trust/performance.hpp"

namespace waymark {
namespace {

// Past performance takes a pass over all marks. So where there are many, it waits until one in this many has
// changed, which is too few to move it.
constexpr std::size_t kMarksPerChange = 1000;
constexpr std::size_t kFewMarks = 20'000;

}  // namespace

Voices Assessor::assess(const MarkIndex& index, std::span<Colleague> colleagues, const TrustWeights& weights,
                        Day today) {
  if (colleagues.empty()) return {};
  web_.update(index, colleagues, weights, today);
  if (index.size() <= kFewMarks || changes_ * kMarksPerChange >= index.size()) {
    outcomes_ = infer_outcomes(index, Voices(colleagues, weights));
    changes_ = 0;
  }
  rank_by_expertise(colleagues, outcomes_, weights.expertise);
  return {colleagues, weights};
}

}  // namespace waymark
