#include "search/rare_pages.hpp"

#include "search/rounds.hpp"

namespace waymark {
namespace {

// Reading a list whole pays if it has at most so many postings for each page that it might otherwise be asked
// about.
constexpr std::uint32_t kPostingsPerFilter = 48;
constexpr std::uint32_t kPostingsPerScore = 8;

struct Tally {
  std::uint32_t page = 0;
  std::uint32_t words = 0;
  float score = 0;   // Before the boost.
  float unread = 0;  // The most that the other words can add, with the merit boost.
};

bool is_rare(const Matcher::List& list) { return list.peaks == nullptr; }

bool is_rare(const Scan& scan, const SlotNumbers& need) {
  return std::ranges::all_of(need, [&](SlotNumber slot) {
    return std::ranges::all_of(scan.matcher.lists(slot),
                               [](const Matcher::List& list) { return is_rare(list); });
  });
}

}  // namespace

// A sparse set (Briggs and Torczon 1993): nothing has to be cleared between searches.
struct RarePages::Memory {
  std::vector<std::uint32_t> places;  // By page; right only if the tally there is that page's.
  std::vector<Tally> tallies;         // With one to spare.
  std::vector<float> bounds;

  // `count` if it has none.
  std::uint32_t place_of(std::uint32_t page, std::uint32_t count) const {
    const std::uint32_t place = std::min(places[page], count);
    return tallies[place].page == page ? place : count;
  }

  Tally& find_or_add(std::uint32_t page, std::uint32_t& count) {
    tallies[count] = {page};
    const std::uint32_t place = places[page] = place_of(page, count);
    count += place == count ? 1 : 0;
    return tallies[place];
  }

  static Memory& of_thread() {
    thread_local Memory memory;
    return memory;
  }
};

RarePages::RarePages(const Scan& scan, const SizedNeeds& needs) : scan_(scan), memory_(Memory::of_thread()) {
  std::size_t postings = 0;
  for (const Matcher::List& list : scan.matcher.lists())
    postings += is_rare(list) ? list.postings.head().pages : 0;
  if (memory_.tallies.size() <= postings) memory_.tallies.resize(postings + 1);
  if (memory_.places.size() < scan.part.segment->size()) memory_.places.resize(scan.part.segment->size());
  are_all_ = !needs.empty() && is_rare(scan, *needs.front().slots);
  with_best_vectors([&] {
    const bool narrowed = are_all_ && !scan.plan.is_any_scored;
    if (narrowed) gather(*needs.front().slots);
    for (std::size_t need = 1; narrowed && need < needs.size() && count_ > 0; ++need)
      keep_with(*needs[need].slots);
    if (narrowed && count_ == 0) return;
    for (const SlotNumber slot : scan.plan.scored) add_scores(slot, !narrowed);
    for (const SlotNumber slot : scan.plan.scored) {
      for (const Matcher::List& list : scan.matcher.lists(slot)) {
        if (!is_rare(list)) add_bounds(slot, list);
      }
    }
    finish();
  });
  done_ = count_ == 0;
}

bool RarePages::has(std::uint32_t page) const { return memory_.place_of(page, count_) < count_; }

void RarePages::gather(const SlotNumbers& need) {
  std::uint32_t count = 0;
  for (const SlotNumber slot : need) {
    for (Matcher::List& list : scan_.matcher.lists(slot))
      list.postings.each_page([&](std::uint32_t page) { memory_.find_or_add(page, count); });
  }
  count_ = count;
}

void RarePages::keep_with(const SlotNumbers& need) {
  const std::uint32_t count = count_;
  const std::span<Tally> tallies(memory_.tallies.data(), count);
  for (const SlotNumber slot : need) {
    for (Matcher::List& list : scan_.matcher.lists(slot)) {
      if (!is_rare(list)) {
        for (Tally& tally : tallies) tally.words |= list.peaks[tally.page / kRangePages];
      } else if (list.postings.head().pages <= count * kPostingsPerFilter) {
        list.postings.prefetch_all_pages();
        list.postings.each_page(
            [&](std::uint32_t page) { memory_.tallies[memory_.place_of(page, count)].words = 1; });
      } else {
        for (Tally& tally : tallies) tally.words = 1;
      }
    }
  }
  std::uint32_t kept = 0;
  for (const Tally tally : tallies) {
    memory_.places[tally.page] = kept;
    tallies[kept] = {tally.page};
    kept += tally.words != 0 ? 1 : 0;
  }
  count_ = kept;
}

void RarePages::add_scores(SlotNumber slot, bool new_pages) {
  const TermScorer scorer = scan_.plan.slots[slot].scorer;
  const PageWeights* weights = scan_.part.boosts->pages.data();
  const float* factors = scan_.factors.data();
  const std::span<Matcher::List> lists = scan_.matcher.lists(slot);
  // Of a word's several terms only the best counts, so their sum is a bound.
  const float unsure = lists.size() > 1 ? Scan::kLeastBound : 0;
  std::uint32_t count = count_;
  for (Matcher::List& list : lists) {
    if (!is_rare(list)) continue;
    if (!new_pages && list.postings.head().pages > count * kPostingsPerScore) {
      add_bounds(slot, list);
      continue;
    }
    list.postings.prefetch_all_pages();
    list.postings.each([&](std::uint32_t page, std::uint32_t times) {
      Tally& tally =
          new_pages ? memory_.find_or_add(page, count) : memory_.tallies[memory_.place_of(page, count)];
      tally.score += scorer.score(times, factors[weights[page].norm]);
      tally.unread += unsure;
      ++tally.words;
    });
  }
  count_ = count;
}

void RarePages::add_bounds(SlotNumber slot, const Matcher::List& list) {
  const PeakBound bound = scan_.bound_of(slot);
  for (Tally& tally : std::span(memory_.tallies.data(), count_))
    tally.unread += bound(list.peak_in(tally.page / kRangePages));
}

void RarePages::finish() {
  memory_.bounds.assign(in_whole_lanes(count_), 0);
  const PageWeights* weights = scan_.part.boosts->pages.data();
  const float least = scan_.plan.scored.empty() ? 1 : Scan::kLeastBound;
  for (std::uint32_t place = 0; place < count_; ++place) {
    const Tally& tally = memory_.tallies[place];
    const PageWeights page = weights[tally.page];
    const float bound = tally.score * page.boost() + tally.unread * page.recency_boost() + least;
    memory_.bounds[place] = page.recency == 0 ? 0 : bound;
  }
}

bool RarePages::take(int round, Candidates& candidates) {
  if (done_) return false;
  candidates.clear();
  with_best_vectors([&] {
    const float floor = scan_.floor();
    const float cut =
        count_ <= scan_.top.size() ? floor : cut_for(memory_.bounds, round, scan_.top.size(), floor);
    done_ = cut == floor;
    take_reaching(memory_.bounds, cut, [&](std::uint32_t place, float bound) {
      const Tally& tally = memory_.tallies[place];
      if (tally.unread == 0 && scan_.plan.is_plain) {
        scan_.offer(tally.page, tally.score, tally.words);
      } else {
        candidates.push_back({tally.page / kRangePages, PageMask{1} << (tally.page % kRangePages), bound});
      }
    });
  });
  return true;
}

}  // namespace waymark
