#include "ranking/ballot.hpp"

#include <algorithm>

namespace waymark {

void Ballot::clear() {
  for (const Vote& vote : votes_) slots_[static_cast<std::size_t>(vote.author)] = 0;
  votes_.clear();
  sums_.clear();
}

void Ballot::add(const IndexedMark& mark, double strength) {
  const auto author = static_cast<std::size_t>(mark.author);
  if (author >= slots_.size()) slots_.resize(2 * author + 1);
  if (slots_[author] == 0) {
    votes_.push_back({.author = mark.author});
    sums_.emplace_back();
    slots_[author] = static_cast<std::uint32_t>(votes_.size());
  }
  Vote& vote = votes_[slots_[author] - 1];
  Sums& sums = sums_[slots_[author] - 1];
  const double weight = mark.weight;
  sums.strength += strength;
  sums.weight += strength * weight;
  vote.words |= mark.query.sketch;
  vote.strength = std::max(vote.strength, strength);
  if (strength * weight > sums.best) {
    sums.best = strength * weight;
    vote.best = &mark;
  } else if (strength * weight < sums.worst) {
    sums.worst = strength * weight;
    vote.worst = &mark;
  }
}

}  // namespace waymark
