// Scores the pages of one range at a time, the heaviest word first, and gives up on a page as soon as the
// words that remain could not lift it to the threshold (MaxScore, after Turtle and Flood 1995).
#pragma once

#include "base/vectors.hpp"
#include "search/scan.hpp"

namespace waymark {

class RangeScorer {
 public:
  explicit RangeScorer(const Scan& scan) : scan_(scan) {
    for (const SlotNumber slot : scan.plan.scored) {
      const std::span<Matcher::List> lists = scan.matcher.lists(slot);
      if (lists.empty()) continue;
      Word word{slot, lists, std::ranges::count(scan.plan.needs, SlotNumbers{slot}) > 0};
      for (const Matcher::List& list : lists) {
        const float bound = scan.bound(slot, list.postings.head().peak);
        word.highest = std::max(word.highest, bound);
        if (list.postings.range_peaks() == nullptr) word.rare_bound = std::max(word.rare_bound, bound);
      }
      words_.push_back(word);
    }
  }

  // Of any page.
  float highest() const {
    float sum = 0;
    for (const Word& word : words_) sum += word.highest;
    return scan_.plan.scored.empty() ? 1 : sum * scan_.part.boosts->highest;
  }

  void score(std::uint32_t range, PageMask pages) {
    const float boost = scan_.part.boosts->ranges[range];
    if (boost == 0) return;
    scores_ = {};
    if (!scan_.plan.scored.empty())
      pages = add_scores(range, pages, scan_.top.threshold() * Scan::kSlack / boost);
    for (; pages != 0; pages &= pages - 1) offer(range * kRangePages + std::countr_zero(pages));
  }

 private:
  struct Word {
    SlotNumber slot = 0;
    std::span<Matcher::List> lists;
    bool required = false;
    float highest = 0;
    float rare_bound = 0;  // Of its lists that have no peaks by range.
    float bound = 0;       // In the range at hand; the next is that of all later words.
    float rest = 0;
  };

  void set_bounds(std::uint32_t range) {
    float rest = 0;
    for (auto word = words_.rbegin(); word != words_.rend(); ++word) {
      word->bound = word->rare_bound;
      for (const Matcher::List& list : word->lists) {
        if (const Peak* peaks = list.postings.range_peaks())
          word->bound = std::max(word->bound, scan_.bound(word->slot, peaks[range]));
      }
      word->rest = rest;
      rest += word->bound;
    }
  }

  // Returns the pages that may reach `needed`.
  PageMask add_scores(std::uint32_t range, PageMask pages, float needed) {
    // With nothing to prune by, finding the words costs less than scoring them.
    for (const Word& word : needed == 0 ? std::span(words_) : std::span<Word>()) {
      if (word.required && pages != 0) pages &= scan_.matcher.pages_with(word.slot, range);
    }
    if (pages == 0) return 0;
    set_bounds(range);
    for (const Word& word : words_) {
      const PageMask found = word.bound == 0 ? 0 : add_word(word, range, pages);
      if (word.required) pages = found;
      pages &= reaching(needed - word.rest);
      if (pages == 0) break;
    }
    return pages;
  }

  // Returns those of the pages that have it.
  PageMask add_word(const Word& word, std::uint32_t range, PageMask pages) {
    const TermScorer scorer = scan_.plan.slots[word.slot].scorer;
    const Norm* norms = scan_.part.segment->norms().data() + std::size_t{range} * kRangePages;
    std::array<float, kRangePages> before;
    if (word.lists.size() > 1) before = scores_;
    const float* without = word.lists.size() > 1 ? before.data() : scores_.data();
    PageMask found = 0;
    for (Matcher::List& list : word.lists) {
      const Postings::InRange here = list.in(range);
      found |= here.pages & pages;
      for (PageMask left = here.pages & pages; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        const float score = scorer.score(list.postings.count(here.posting(bit)), scan_.factors[norms[bit]]);
        scores_[bit] = std::max(scores_[bit], without[bit] + score);
      }
    }
    return found;
  }

  PageMask reaching(float score) const { return lanes_reaching(scores_.data(), score); }

  void offer(std::uint32_t page) {
    const float boost = Boosts::value(scan_.part.boosts->pages[page]);
    // A query without words lists its pages by time alone.
    const float score = scan_.plan.scored.empty() ? 1 : scores_[page % kRangePages] * boost;
    if (boost == 0 || score < scan_.top.threshold()) return;
    const Hit hit{score, scan_.part_number, page, &scan_.part.segment->pages()[page]};
    if (scan_.top.admits(hit) && scan_.matcher.matches(page) &&
        (scan_.period == nullptr || scan_.period->holds(*hit.facts))) {
      scan_.top.add(hit);
    }
  }

  const Scan& scan_;
  absl::InlinedVector<Word, 6> words_;
  alignas(32) std::array<float, kRangePages> scores_{};
};

}  // namespace waymark
