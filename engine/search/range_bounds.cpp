#include "search/range_bounds.hpp"

#include "search/rounds.hpp"

namespace waymark {
namespace {

// Reading a list whole pays if it has at most so many postings for each range that might otherwise be
// entered.
constexpr std::uint32_t kPostingsPerMask = 16;
constexpr std::size_t kKeptArrays = 16;
constexpr PageMask kAll = ~PageMask{0};

// Calls `work` with a function from a range to the pages that may have the list's term.
template <class Work>
void with_masks(const Matcher::List& list, Work work) {
  if (const PageMask* masks = list.masks) {
    work([masks](std::size_t range) { return masks[range]; });
  } else if (const Peak* peaks = list.peaks) {
    work([peaks](std::size_t range) { return peaks[range] == 0 ? 0 : kAll; });
  } else {
    work([](std::size_t /*range*/) { return kAll; });
  }
}

// Calls `work` with a function from a range to the list's bound there.
template <class Work>
void with_bounds(const Matcher::List& list, const PeakBound bound, Work work) {
  const Peak* peaks = list.peaks;
  if (bound.is_linear()) {
    work([=](std::size_t range) { return bound.linear(peaks[range]); });
  } else {
    std::array<float, 256> table{};
    for (std::size_t peak = 0; peak < table.size(); ++peak) table[peak] = bound(static_cast<Peak>(peak));
    work([&](std::size_t range) { return table[peaks[range]]; });
  }
}

void add_list(const Matcher::List& list, const PeakBound& bound, std::size_t ranges, float* sums,
              PageMask* taken) {
  with_masks(list, [&](auto pages_in) {
    with_bounds(list, bound, [&](auto bound_in) {
#pragma GCC ivdep
      for (std::size_t range = 0; range < ranges; ++range) {
        const PageMask pages = pages_in(range);
        const float here = bound_in(range);
        const float own = pages == 0 ? 0 : here;
        sums[range] = larger(sums[range], own + ((pages & taken[range]) == 0 ? 0 : sums[range]));
        taken[range] |= pages;
      }
    });
  });
}

}  // namespace

struct RangeBounds::Memory {
  std::vector<std::vector<PageMask>> masks;  // By list.
  std::vector<PageMask> pages;               // That may match, and have not been taken.
  std::vector<PageMask> scratch;
  std::vector<float> bounds;  // Positive where there are such pages. Padded with zeros to whole lanes.

  static Memory& of_thread() {
    thread_local Memory memory;
    return memory;
  }
};

RangeBounds::RangeBounds(const Scan& scan, const SizedNeeds& needs)
    : scan_(scan), needs_(needs), memory_(Memory::of_thread()), ranges_(scan.ranges()) {
  with_best_vectors([&] {
    memory_.pages.assign(ranges_, kAll);
    if (scan.period != nullptr) {
      const std::span<const PageFacts> facts = scan.part.segment->pages();
      for (std::uint32_t page = 0; page < facts.size(); ++page) {
        memory_.pages[page / kRangePages] &=
            ~(PageMask{scan.period->may_hold(facts[page]) ? 0U : 1U} << (page % kRangePages));
      }
    }
    for (const SizedNeed& need : needs) {
      if (!scan.plan.is_any_scored) narrow(*need.slots);
    }
    add_up();
  });
}

RangeBounds::~RangeBounds() {
  for (Matcher::List& list : scan_.matcher.lists()) list.masks = nullptr;
  memory_.masks.resize(std::min(memory_.masks.size(), kKeptArrays));
}

void RangeBounds::read_pages(Matcher::List& list) {
  memory_.masks.resize(std::max(memory_.masks.size(), scan_.matcher.lists().size()));
  std::vector<PageMask>& array = memory_.masks[&list - scan_.matcher.lists().data()];
  array.assign(ranges_, 0);
  list.postings.mark_pages(array.data());
  list.masks = array.data();
}

void RangeBounds::narrow(const SlotNumbers& need) {
  const std::size_t ranges = ranges_;
  memory_.scratch.assign(ranges, 0);
  PageMask* allowed = memory_.scratch.data();
  for (const SlotNumber slot : need) {
    for (const Matcher::List& list : scan_.matcher.lists(slot)) {
      with_masks(list, [&](auto pages_in) {
#pragma GCC ivdep
        for (std::size_t range = 0; range < ranges; ++range) allowed[range] |= pages_in(range);
      });
    }
  }
  PageMask* pages = memory_.pages.data();
#pragma GCC ivdep
  for (std::size_t range = 0; range < ranges; ++range) pages[range] &= allowed[range];
}

void RangeBounds::add_up() {
  const std::size_t ranges = ranges_;
  memory_.bounds.assign(in_whole_lanes(ranges), 0);
  memory_.scratch.assign(ranges, 0);
  float* sums = memory_.bounds.data();
  PageMask* scoring = memory_.scratch.data();
  for (const SlotNumber slot : scan_.plan.scored) {
    for (const Matcher::List& list : scan_.matcher.lists(slot)) {
      if (list.peaks != nullptr) add_list(list, scan_.bound_of(slot), ranges, sums, scoring);
    }
  }
  const float least = scan_.plan.scored.empty() ? 1 : Scan::kLeastBound;
  const PageMask unscored = scan_.plan.matches_score ? 0 : kAll;
  const float* recency = scan_.part.boosts->ranges.data();
  PageMask* pages = memory_.pages.data();
#pragma GCC ivdep
  for (std::size_t range = 0; range < ranges; ++range) {
    const float bound = (sums[range] + least) * recency[range];
    sums[range] = (pages[range] &= scoring[range] | unscored) == 0 ? 0 : bound;
  }
}

// True if it read any.
bool RangeBounds::read_what_pays(std::uint32_t candidates) {
  if (scan_.matcher.lists().size() < 2) return false;
  bool any = false;
  const auto consider = [&](SlotNumber slot) {
    for (Matcher::List& list : scan_.matcher.lists(slot)) {
      const std::uint32_t pages = list.postings.head().pages;
      // A word that most ranges have several times rules little out.
      if (list.masks != nullptr || pages > candidates * kPostingsPerMask ||
          pages > ranges_ * (kRangePages / 4))
        continue;
      read_pages(list);
      any = true;
    }
  };
  std::ranges::for_each(scan_.plan.scored, consider);
  for (const SizedNeed& need : needs_) std::ranges::for_each(*need.slots, consider);
  return any;
}

bool RangeBounds::take(int round, Candidates& candidates) {
  if (done_) return false;
  candidates.clear();
  with_best_vectors([&] {
    const float floor = scan_.floor();
    const std::uint32_t left = round == 0 ? 0 : count_reaching(memory_.bounds, floor);
    if (left > kLanes && read_what_pays(left)) {
      for (const SizedNeed& need : needs_) narrow(*need.slots);
      add_up();
    }
    const float cut = cut_for(memory_.bounds, round, scan_.top.size(), floor);
    done_ = cut == floor;
    take_reaching(memory_.bounds, cut, [&](std::uint32_t range, float bound) {
      candidates.push_back({range, std::exchange(memory_.pages[range], 0), bound});
    });
  });
  return true;
}

}  // namespace waymark
