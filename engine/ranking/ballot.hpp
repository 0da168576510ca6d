#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "activity/evidence.hpp"
#include "ranking/mark_index.hpp"

namespace waymark {

// All that one author says of one page. However many marks they make, they have one vote.
struct Vote {
  AuthorId author{};
  double value = 0;         // The mean weight of their marks, from -1 to 1, by the strength of each.
  double strength = 0;      // That of the strongest.
  std::uint32_t words = 0;  // The sketches of their queries.
  const IndexedMark* best = nullptr;   // The firmest mark in favour, if any,
  const IndexedMark* worst = nullptr;  // and against.

  // Of a vote that is not 0.
  const IndexedMark& witness() const { return value > 0 ? *best : *worst; }
};

// From 0 to 1: a vote as firm as a success counts in full.
inline double firmness(const Vote& vote) {
  return std::min(1.0, std::abs(vote.value) * kFullWeight / kServedWeight);
}

// Gathers votes in time linear in the marks. It keeps its memory from page to page.
class Ballot {
 public:
  // `strength_of(mark)` is from 0, to leave the mark out, to 1. The votes are valid until the next call.
  template <class Strength>
  std::span<const Vote> count(std::span<const IndexedMark> marks, Strength strength_of) {
    clear();
    for (const IndexedMark& mark : marks) {
      if (const double strength = strength_of(mark); strength > 0) add(mark, strength);
    }
    for (std::size_t index = 0; index < votes_.size(); ++index)
      votes_[index].value = sums_[index].weight / sums_[index].strength / kFullWeight;
    return votes_;
  }

 private:
  struct Sums {
    double strength = 0;
    double weight = 0;
    double best = 0;
    double worst = 0;
  };

  void clear();
  void add(const IndexedMark& mark, double strength);

  std::vector<Vote> votes_;
  std::vector<Sums> sums_;            // One for each vote.
  std::vector<std::uint32_t> slots_;  // By author: one more than the index of their vote, or 0.
};

}  // namespace waymark
