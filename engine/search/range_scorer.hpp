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
      if (list.masks == nullptr && counts(list) && list.peak_in(range) != 0)
        list.postings.prefetch_pages(range);
    }
  }

  void score(std::uint32_t range, PageMask pages) {
    const float recency = scan_.part.boosts->ranges[range];
    if (recency == 0) return;
    if (!words_.empty()) pages = narrow(range, pages, scan_.top.threshold() * Scan::kSlack / recency);
    for (; pages != 0; pages &= pages - 1) offer(range, std::countr_zero(pages));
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
    for (auto word = words_.rbegin(); word != words_.rend(); ++word) {
      Peak peak = 0;
      for (const Matcher::List& list : word->lists)
        peak = std::max(peak, counts(list) ? list.peak_in(range) : Peak{0});
      word->bound = word->bound_of(peak);
      word->rest = rest;
      rest += word->bound;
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

  void offer(std::uint32_t range, std::uint32_t bit) {
    const std::uint32_t page = range * kRangePages + bit;
    const PageWeights weights = weights_[page];
    if (weights.recency == 0) return;
    const float factor = scan_.factors[weights.norm];
    float score = 0;
    float unread = sums_[bit];
    std::uint32_t words = 0;
    for (Word& word : words_) {
      if ((word.pages >> bit & 1) == 0) continue;
      if (score * weights.boost() + unread * weights.recency_boost() < scan_.floor()) return;
      float best = 0;
      for (Matcher::List& list : word.lists) {
        const std::optional<std::uint32_t> posting = counts(list) ? list.posting_of(page) : std::nullopt;
        if (posting) best = std::max(best, word.scorer.score(list.postings.count(*posting), factor));
      }
      score += best;
      unread -= word.bound;
      ++words;
    }
    if (done_ == nullptr || !done_->has(page)) scan_.offer(page, score, words);
  }

  const Scan& scan_;
  const PageWeights* weights_;
  const RarePages* done_ = nullptr;
  absl::InlinedVector<Word, 6> words_;
  alignas(32) std::array<float, kRangePages> sums_{};  // Of the bounds of the words that each page has.
};

}  // namespace waymark
