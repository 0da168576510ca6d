#include "search/proximity.hpp"

#include "base/vectors.hpp"

namespace waymark {
namespace {

constexpr std::uint32_t kWindow = 8;  // In words.
constexpr float kWeight = 0.4F;       // Beside that of the commoner word.

// The rarest of its slots that pages have and that score, if there is one.
const Slot* slot_of(const Plan& plan, const Clause& clause) {
  if (clause.need == Need::excluded) return nullptr;
  for (const Pattern& pattern : clause.any) {
    const Slot& slot = plan.slots[pattern.steps.front().slot];
    if (slot.weight > 0 && slot.counts.pages > 0) return &slot;
  }
  return nullptr;
}

struct Occurrences {
  Positions starts;
  std::uint32_t length = 1;
  const Slot* slot = nullptr;

  void read(const Clause& clause, Matcher& matcher, std::uint32_t page) {
    starts.clear();
    for (const Pattern& pattern : clause.any) {
      const Positions& found = matcher.starts(pattern, page);
      starts.insert(starts.end(), found.begin(), found.end());
    }
    if (clause.any.size() > 1) sort_distinct(starts);
    length = clause.any.front().length;
  }
};

// The sum of 1 / distance over pairs with no other of the two between them.
float closeness(const Occurrences& left, const Occurrences& right) {
  float sum = 0;
  for (std::size_t a = 0, b = 0; a < left.starts.size() && b < right.starts.size();) {
    const bool in_order = left.starts[a] < right.starts[b];
    const std::uint32_t distance = in_order ? right.starts[b] - left.starts[a] - left.length + 1
                                            : left.starts[a] - right.starts[b] - right.length + 1;
    sum += distance <= kWindow ? 1 / static_cast<float>(std::max(distance, 1U)) : 0;
    a += in_order ? 1 : 0;
    b += in_order ? 0 : 1;
  }
  return sum;
}

float proximity(const Plan& plan, Matcher& matcher, std::uint32_t page, float length_factor) {
  thread_local std::array<Occurrences, 2> buffers;
  Occurrences* left = buffers.data();
  Occurrences* right = left + 1;
  left->starts.clear();
  float earned = 0;
  for (const Clause& clause : plan.clauses) {
    right->slot = slot_of(plan, clause);
    if (right->slot == nullptr) continue;
    right->read(clause, matcher, page);
    if (const float close = left->slot == right->slot ? 0 : closeness(*left, *right); close > 0) {
      const float frequency = close * length_factor;
      earned += kWeight * std::min(left->slot->scorer.bound(frequency), right->slot->scorer.bound(frequency));
    }
    std::swap(left, right);
  }
  return earned;
}

}  // namespace

bool has_neighbours(const Plan& plan) {
  return std::ranges::count_if(plan.clauses,
                               [&](const Clause& clause) { return slot_of(plan, clause) != nullptr; }) > 1;
}

void add_proximity(const Plan& plan, const Snapshot& index, const LengthFactors& factors,
                   std::span<Matcher> matchers, std::span<Hit> hits) {
  with_best_vectors([&] {
    for (const Hit& hit : hits) {
      for (Matcher::List& list : hit.words > 1 ? matchers[hit.part].lists() : std::span<Matcher::List>()) {
        if (const std::optional<std::uint32_t> posting = list.posting_of(hit.page))
          list.postings.prefetch_positions(*posting);
      }
    }
    for (Hit& hit : hits) {
      if (hit.words < 2) continue;
      const PageWeights weights = index.parts[hit.part].boosts->pages[hit.page];
      hit.score += proximity(plan, matchers[hit.part], hit.page, factors[weights.norm()]) * weights.boost();
    }
  });
}

}  // namespace waymark
