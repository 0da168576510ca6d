// Reads a plan's terms in one segment, and tells where its clauses occur in a page. For one thread.
#pragma once

#include "search/plan.hpp"

namespace waymark {

using Positions = std::vector<std::uint32_t>;

[[gnu::noinline]] inline void sort_distinct(Positions& positions) {
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
}

class Matcher {
 public:
  // Postings that remember the last range asked for.
  class List {
   public:
    List(const PostingsHead& head, std::uint32_t segment_pages)
        : postings(head, segment_pages), peaks(postings.range_peaks()) {}

    Peak peak_in(std::uint32_t range) const { return peaks == nullptr ? postings.head().peak : peaks[range]; }

    void prefetch(std::uint32_t range) const {
      if ((masks == nullptr || leads_phrase) && peak_in(range) != 0)
        postings.prefetch_range(range, leads_phrase);
    }

    PageMask pages_in(std::uint32_t range) {
      if (masks != nullptr) return masks[range];
      return peaks != nullptr && peaks[range] == 0 ? 0 : in(range).pages;
    }

    const Postings::InRange& in(std::uint32_t range) {
      if (range != range_) found_ = postings.find(range_ = range);
      return found_;
    }

    std::optional<std::uint32_t> posting_of(std::uint32_t page) {
      if ((pages_in(page / kRangePages) >> (page % kRangePages) & 1) == 0) return std::nullopt;
      return in(page / kRangePages).posting(page % kRangePages);
    }

    Postings postings;
    bool leads_phrase = false;
    const Peak* peaks;                // By range; null for a rare term.
    const PageMask* masks = nullptr;  // By range, while RangeBounds lends them.

   private:
    std::uint32_t range_ = ~0U;
    Postings::InRange found_;
  };

  Matcher(const Plan& plan, const Segment& segment, std::span<const TermList> lists)
      : plan_(plan), segment_(segment) {
    lists_.reserve(lists.size());
    ends_.resize(plan.slots.size() + 1);
    for (const TermList& list : lists) {
      lists_.emplace_back(list.head, segment.size()).postings.prefetch_table();
      lists_.back().leads_phrase = plan.slots[list.slot].leads_phrase;
      ends_[list.slot + 1] = static_cast<std::uint16_t>(lists_.size());
    }
    for (std::size_t slot = 1; slot < ends_.size(); ++slot)
      ends_[slot] = std::max(ends_[slot], ends_[slot - 1]);
  }

  std::span<List> lists() { return {lists_.data(), lists_.size()}; }
  std::span<List> lists(SlotNumber slot) {
    return {lists_.data() + ends_[slot], lists_.data() + ends_[slot + 1]};
  }

  PageMask pages_with(SlotNumber slot, std::uint32_t range) {
    PageMask pages = 0;
    for (List& list : lists(slot)) pages |= list.pages_in(range);
    return pages;
  }

  bool matches(std::uint32_t page) {
    bool wanting = plan_.wants_optional;
    for (const Clause& clause : plan_.clauses) {
      if (clause.need == Need::optional) {
        wanting = wanting && !occurs(clause, page);
      } else if (occurs(clause, page) != (clause.need == Need::required)) {
        return false;
      }
    }
    return !wanting;
  }

  // Where the pattern starts, in order. Valid until the next call.
  const Positions& starts(const Pattern& pattern, std::uint32_t page) {
    thread_local Positions starts;
    const Pattern::Step first = pattern.steps.front();
    read(first.slot, page, starts);
    for (std::uint32_t& start : starts) start -= first.offset;
    // Those that would start before the page have wrapped around, and go with the ones past the limit.
    const std::uint32_t limit = pattern.in_title ? segment_.pages()[page].title_words : 1U << 31;
    std::erase_if(starts, [&](std::uint32_t start) { return start >= limit; });
    for (std::size_t step = 1; step < pattern.steps.size() && !starts.empty(); ++step) {
      keep_followed(starts, pattern.steps[step], page);
    }
    return starts;
  }

 private:
  bool occurs(const Clause& clause, std::uint32_t page) {
    for (const Pattern& pattern : clause.any) {
      if ((pages_with(pattern.steps.front().slot, page / kRangePages) >> (page % kRangePages) & 1) == 0)
        continue;
      if ((pattern.steps.size() == 1 && !pattern.in_title) || !starts(pattern, page).empty()) return true;
    }
    return false;
  }

  void read(SlotNumber slot, std::uint32_t page, Positions& out) {
    out.clear();
    int sources = 0;
    for (List& list : lists(slot)) {
      const std::optional<std::uint32_t> posting = list.posting_of(page);
      if (!posting) continue;
      list.postings.positions(*posting, out);
      ++sources;
    }
    if (sources > 1) sort_distinct(out);
  }

  // It reads no further than the last start needs.
  void keep_followed(Positions& starts, Pattern::Step step, std::uint32_t page) {
    const std::uint32_t* start = starts.data();
    const std::uint32_t* const end = start + starts.size();
    std::uint32_t* kept = starts.data();
    const auto take = [&](std::uint32_t position) {
      while (*start + step.offset <= position) {
        if (*start + step.offset == position) *kept++ = *start;
        if (++start == end) return false;
      }
      return true;
    };
    if (const std::span<List> found = lists(step.slot); found.size() != 1) {
      thread_local Positions all;
      read(step.slot, page, all);
      for (std::size_t at = 0; at < all.size() && take(all[at]);) ++at;
    } else if (const std::optional<std::uint32_t> posting = found.front().posting_of(page)) {
      found.front().postings.each_position(*posting, take);
    }
    starts.resize(kept - starts.data());
  }

  const Plan& plan_;
  const Segment& segment_;
  absl::InlinedVector<List, 4> lists_;
  absl::InlinedVector<std::uint16_t, 8> ends_;  // Of each slot's lists, after a 0.
};

}  // namespace waymark
