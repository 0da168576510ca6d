#include "search/rare_pages.hpp"

#include "search/rounds.hpp"

namespace waymark {
namespace {

// Reading a list whole pays if it has at most so many postings for each page that it might otherwise be asked
// about.
constexpr std::uint32_t kPostingsPerFilter = 16;
constexpr std::uint32_t kPostingsPerScore = 8;
// With fewer matches than so many for each hit, the threshold rules few pages out.
constexpr std::uint32_t kMatchesPerHit = 4;
constexpr std::uint32_t kNoPage = ~0U;

bool is_rare(const Matcher::List& list) { return list.peaks == nullptr; }

bool is_rare(const Scan& scan, const SlotNumbers& need) {
  return std::ranges::all_of(need, [&](SlotNumber slot) {
    return std::ranges::all_of(scan.matcher.lists(slot),
                               [](const Matcher::List& list) { return is_rare(list); });
  });
}

// Pages in order, in columns, so that each step is a short loop that does not wait on memory or on a branch.
struct Tallies {
  std::vector<std::uint32_t> pages;  // Then kNoPage.
  std::vector<float> scores;         // Before the boost.
  std::vector<std::uint32_t> words;
  std::uint32_t count = 0;

  void reserve(std::size_t size) {
    if (pages.size() > size) return;
    pages.resize(size + 1);
    scores.resize(size + 1);
    words.resize(size + 1);
  }

  void end_at(std::size_t size) {
    count = static_cast<std::uint32_t>(size);
    pages[count] = kNoPage;
  }
};

void read_pages(Postings& postings, Tallies& out) {
  out.reserve(postings.head().pages);
  std::uint32_t* pages = out.pages.data();
  postings.each_page([&](std::uint32_t page) { *pages++ = page; });
  out.end_at(postings.head().pages);
}

void read_scores(const Scan& scan, const TermScorer scorer, Postings& postings, Tallies& out) {
  const std::size_t size = postings.head().pages;
  out.reserve(size);
  std::uint32_t* pages = out.pages.data();
  std::uint32_t* counts = out.words.data();
  float* scores = out.scores.data();
  const PageWeights* weights = scan.part.boosts->pages.data();
  postings.each([&, at = std::size_t{0}](std::uint32_t page, std::uint32_t count) mutable {
    __builtin_prefetch(weights + page);
    pages[at] = page;
    counts[at++] = count;
  });
  out.end_at(size);
  for (std::size_t at = 0; at < size; ++at) scores[at] = scan.factors[weights[pages[at]].norm()];
  for (std::size_t at = 0; at < size; ++at) scores[at] = scorer.score(counts[at], scores[at]);
  std::fill_n(counts, size, 1);
}

// With `unite`, the pages of both; otherwise those of `a`.
void add_tallies(const Tallies& a, const Tallies& b, bool unite, Tallies& sum) {
  sum.reserve(a.count + b.count);
  std::size_t count = 0;
  for (std::size_t left = 0, right = 0; left < a.count || (unite && right < b.count);) {
    const std::uint32_t in_a = a.pages[left] <= b.pages[right] ? 1 : 0;
    const std::uint32_t in_b = b.pages[right] <= a.pages[left] ? 1 : 0;
    sum.pages[count] = std::min(a.pages[left], b.pages[right]);
    sum.scores[count] =
        a.scores[left] * static_cast<float>(in_a) + b.scores[right] * static_cast<float>(in_b);
    sum.words[count] = a.words[left] * in_a + b.words[right] * in_b;
    count += in_a | (unite ? 1 : 0);
    left += in_a;
    right += in_b;
  }
  sum.end_at(count);
}

}  // namespace

struct RarePages::Memory {
  Tallies found;
  Tallies list;
  Tallies sum;
  std::vector<PageMask> masks;
  std::vector<float> unread;  // The most that a page's other words can add, with the merit boost.
  std::vector<float> bounds;

  void add_list(bool unite) {
    if (found.count > 0) add_tallies(found, list, unite, sum);
    std::swap(found, found.count > 0 ? sum : list);
  }

  static Memory& of_thread() {
    thread_local Memory memory;
    return memory;
  }
};

RarePages::RarePages(const Scan& scan, const SizedNeeds& needs)
    : scan_(scan),
      memory_(Memory::of_thread()),
      are_all_(!needs.empty() && is_rare(scan, *needs.front().slots)) {
  const Tallies& found = memory_.found;
  memory_.found.count = 0;
  with_best_vectors([&] {
    const bool narrowed = are_all_ && !scan.plan.is_any_scored;
    if (narrowed) gather(*needs.front().slots);
    for (std::size_t need = 1; narrowed && need < needs.size() && found.count > 0; ++need)
      keep_with(*needs[need].slots);
    if (!narrowed || found.count > 0) score(!narrowed);
  });
  done_ = found.count == 0;
}

bool RarePages::has(std::uint32_t page) const {
  return std::ranges::binary_search(std::span(memory_.found.pages).first(memory_.found.count), page);
}

void RarePages::gather(const SlotNumbers& need) {
  for (const SlotNumber slot : need) {
    for (Matcher::List& list : scan_.matcher.lists(slot)) {
      read_pages(list.postings, memory_.list);
      memory_.add_list(true);
    }
  }
  std::fill_n(memory_.found.scores.begin(), memory_.found.count, 0);
  std::fill_n(memory_.found.words.begin(), memory_.found.count, 0);
}

// Sets `words` for the pages that may have it.
void RarePages::look_for(Matcher::List& list) {
  Tallies& found = memory_.found;
  const auto mark = [&](auto pages_in) {
    for (std::size_t at = 0; at < found.count; ++at)
      found.words[at] |= pages_in(at) >> (found.pages[at] % kRangePages) & 1;
  };
  const std::uint64_t postings = list.postings.head().pages;
  if (postings <= std::uint64_t{found.count} * kPostingsPerFilter) {
    memory_.masks.assign(scan_.ranges(), 0);
    list.postings.mark_pages(memory_.masks.data());
    mark([&](std::size_t at) { return memory_.masks[found.pages[at] / kRangePages]; });
  } else if (found.count * postings <= scan_.top.size() * kMatchesPerHit * scan_.part.segment->size()) {
    mark([&, ahead = std::size_t{0}](std::size_t at) mutable {
      for (; ahead < std::min<std::size_t>(at + kLookahead, found.count); ++ahead)
        list.prefetch(found.pages[ahead] / kRangePages);
      return list.pages_in(found.pages[at] / kRangePages);
    });
  } else {
    mark([&](std::size_t at) { return list.peak_in(found.pages[at] / kRangePages) == 0 ? 0 : ~PageMask{0}; });
  }
}

void RarePages::keep_with(const SlotNumbers& need) {
  for (const SlotNumber slot : need) {
    for (Matcher::List& list : scan_.matcher.lists(slot)) look_for(list);
  }
  Tallies& found = memory_.found;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < found.count; ++at) {
    found.pages[kept] = found.pages[at];
    kept += std::exchange(found.words[at], 0);
  }
  found.end_at(kept);
}

void RarePages::score(bool new_pages) {
  const Tallies& found = memory_.found;
  absl::InlinedVector<std::pair<SlotNumber, const Matcher::List*>, 6> unread_lists;
  bool exact = true;
  for (const SlotNumber slot : scan_.plan.scored) {
    for (Matcher::List& list : scan_.matcher.lists(slot)) {
      if (!is_rare(list) || (!new_pages && list.postings.head().pages > found.count * kPostingsPerScore)) {
        unread_lists.emplace_back(slot, &list);
        continue;
      }
      read_scores(scan_, scan_.plan.slots[slot].scorer, list.postings, memory_.list);
      memory_.add_list(new_pages);
      // Of a word's several terms only the best counts, so their sum is a bound.
      exact = exact && scan_.matcher.lists(slot).size() == 1;
    }
  }

  const std::size_t count = found.count;
  const std::uint32_t* pages = found.pages.data();
  memory_.unread.assign(count, exact ? 0 : Scan::kLeastBound);
  float* unread = memory_.unread.data();
  for (const auto& [slot, list] : unread_lists) {
    const PeakBound bound = scan_.bound_of(slot);
    for (std::size_t at = 0; at < count; ++at) unread[at] += bound(list->peak_in(pages[at] / kRangePages));
  }

  memory_.bounds.assign(in_whole_lanes(count), 0);
  const PageWeights* weights = scan_.part.boosts->pages.data();
  const float least = scan_.plan.scored.empty() ? 1 : Scan::kLeastBound;
  for (std::size_t at = 0; at < count; ++at) {
    const PageWeights page = weights[pages[at]];
    const float bound = found.scores[at] * page.boost() + unread[at] * page.recency_boost() + least;
    memory_.bounds[at] = page.is_live() ? bound : 0;
  }
}

bool RarePages::take(int round, Candidates& candidates) {
  if (done_) return false;
  candidates.clear();
  const Tallies& found = memory_.found;
  with_best_vectors([&] {
    const float floor = scan_.floor();
    const float cut =
        found.count <= scan_.top.size() ? floor : cut_for(memory_.bounds, round, scan_.top.size(), floor);
    done_ = cut == floor;
    take_reaching(memory_.bounds, cut, [&](std::uint32_t at, float bound) {
      const std::uint32_t page = found.pages[at];
      if (memory_.unread[at] == 0 && scan_.plan.is_plain) {
        scan_.offer(page, found.scores[at], found.words[at]);
      } else {
        candidates.push_back({page / kRangePages, PageMask{1} << (page % kRangePages), bound});
      }
    });
  });
  return true;
}

}  // namespace waymark
