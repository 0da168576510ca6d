// Scores the pages of one range at a time. It finds out which pages have each word, the heaviest first, and
// gives up on a page as soon as the words that remain could not lift it to the threshold (MaxScore, after
// Turtle and Flood 1995). Only then does it read how often the others have them.
#pragma once

#include "base/vectors.hpp"
#include "search/rare_pages.hpp"

namespace waymark {

class RangeScorer {
 public:
  explicit RangeScorer(const Scan& scan) : scan_(scan), weights_(scan.part.boosts->pages.data()) {
    for (const SlotNumber slot : scan.plan.scored) {
      const std::span<Matcher::List> lists = scan.matcher.lists(slot);
      if (!lists.empty())
        words_.push_back(
            {lists, scan.plan.slots[slot].scorer, scan.bound_of(slot), scan.plan.slots[slot].required});
    }
  }

  // From now on those pages are skipped, so no other has a rare word.
  void leave_out(const RarePages& done) { done_ = &done; }

  // Of any page.
  float highest() const {
    float sum = 0;
    for (const Word& word : words_) {
      Peak peak = 0;
      for (const Matcher::List& list : word.lists)
        peak = std::max(peak, counts(list) ? list.postings.head().peak : Peak{0});
      sum += word.bound_of(peak);
    }
    return scan_.plan.scored.empty() ? 1 : sum * scan_.part.boosts->highest + Scan::kLeastBound;
  }

  void prefetch(std::uint32_t range) const {
    __builtin_prefetch(weights_ + std::size_t{range} * kRangePages);
    for (const Matcher::List& list : scan_.matcher.lists()) {
      if (counts(list)) list.prefetch(range);
    }
  }

  void score(std::uint32_t range, PageMask pages) {
    const float recency = scan_.part.boosts->ranges[range];
    if (recency == 0) return;
    const float needed = scan_.top.threshold() * Scan::kSlack / recency;
    if (!words_.empty()) pages = narrow(range, pages, needed);
    // Until there is a threshold, scores rule nothing out.
    for (PageMask left = needed == 0 && !scan_.plan.is_plain ? pages : 0; left != 0; left &= left - 1) {
      if (!scan_.matcher.matches(range * kRangePages + std::countr_zero(left))) pages &= ~(left & -left);
    }
    if (pages != 0) pages = add_scores(range, pages);
    for (; pages != 0; pages &= pages - 1) {
      const std::uint32_t bit = std::countr_zero(pages);
      const std::uint32_t page = range * kRangePages + bit;
      if (!weights_[page].is_live() || (done_ != nullptr && done_->has(page))) continue;
      std::uint32_t words = 0;
      for (const Word& word : words_) words += word.pages >> bit & 1;
      scan_.offer(page, sums_[bit], words);
    }
  }

 private:
  struct Word {
    std::span<Matcher::List> lists;
    TermScorer scorer;
    PeakBound bound_of;
    bool required = false;
    // In the range at hand.
    float bound = 0;
    float rest = 0;  // The bound of all later words.
    PageMask pages = 0;
  };

  bool counts(const Matcher::List& list) const { return done_ == nullptr || list.peaks != nullptr; }

  // Returns the pages that may reach `needed`.
  PageMask narrow(std::uint32_t range, PageMask pages, float needed) {
    float rest = 0;
    for (std::size_t later = words_.size(); later-- > 0;) {
      Word& word = words_[later];
      Peak peak = 0;
      for (const Matcher::List& list : word.lists)
        peak = std::max(peak, counts(list) ? list.peak_in(range) : Peak{0});
      word.bound = word.bound_of(peak);
      word.rest = rest;
      rest += word.bound;
    }
    sums_ = {};
    PageMask any = scan_.plan.matches_score ? 0 : ~PageMask{0};
    for (Word& word : words_) {
      word.pages = 0;
      for (Matcher::List& list : word.lists) word.pages |= counts(list) ? list.pages_in(range) : 0;
      any |= word.pages;
      pages &= add_to_lanes(sums_, word.pages, word.bound, needed - word.rest) &
               (word.required ? word.pages : ~PageMask{0});
      if (pages == 0) break;
    }
    return pages & any;
  }

  // Returns the pages that may reach the threshold.
  PageMask add_scores(std::uint32_t range, PageMask pages) {
    const PageWeights* weights = weights_ + std::size_t{range} * kRangePages;
    sums_ = {};
    for (Word& word : words_) {
      if ((word.pages & pages) == 0) continue;
      const std::array<float, kRangePages> without = sums_;
      const TermScorer scorer = word.scorer;
      const auto add = [&](std::uint32_t bit, std::uint32_t count) {
        sums_[bit] =
            larger(sums_[bit], without[bit] + scorer.score(count, scan_.factors[weights[bit].norm()]));
      };
      for (Matcher::List& list : word.lists) {
        const PageMask wanted = counts(list) ? list.pages_in(range) & pages : 0;
        if (wanted == 0) continue;
        const Postings::InRange found = list.in(range);
        if (const std::uint32_t bit = std::countr_zero(wanted); std::has_single_bit(wanted)) {
          add(bit, list.postings.count(found.posting(bit)));
        } else {
          list.postings.each_count(found, add);
        }
      }
    }
    if (words_.empty()) return pages;
    std::array<float, kRangePages> boosted;
    for (std::uint32_t bit = 0; bit < kRangePages; ++bit) boosted[bit] = sums_[bit] * weights[bit].boost();
    return pages & lanes_reaching(boosted.data(), scan_.top.threshold() * Scan::kSlack);
  }

  const Scan& scan_;
  const PageWeights* weights_;
  const RarePages* done_ = nullptr;
  absl::InlinedVector<Word, 6> words_;
  // For each page, over its words: first bounds, then scores.
  alignas(32) std::array<float, kRangePages> sums_{};
};

}  // namespace waymark
