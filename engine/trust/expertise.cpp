#include "trust/expertise.hpp"

#include <algorithm>
#include <cmath>

namespace waymark {
namespace {

// The paper's table 1: the mean of 93 people over three months. A pool's own counts never leave its members'
// machines, so this population stands in for it.
constexpr double kAllPages = 4880;
constexpr Habits kTypical{.searches = 539,
                          .pages = 1254,
                          .hours = 2.14,
                          .finds = 59,
                          .phrases = 121,
                          .operators = 6.2,
                          .windows = {291, 232.5, 57, 19},
                          .tabs = {1098, 549.3, 221.5, 56, 101}};

// 1 at twice the typical amount.
double amount(double count, double typical) {
  return std::min(1.0, std::log1p(count) / std::log1p(2 * typical));
}

// 0.5 at the typical rate. It levels off, so that one habit cannot make up for all the others.
double habit(double weighted_events, double opportunities) {
  return weighted_events == 0 ? 0 : weighted_events / (weighted_events + opportunities);
}

double weighted_mean(std::span<const double> counts, std::span<const double> typical) {
  double sum = 0;
  for (std::size_t index = 0; index < counts.size(); ++index)
    sum += counts[index] * event_weight(typical[index], kAllPages);
  return sum / static_cast<double>(counts.size());
}

}  // namespace

std::optional<double> past_performance(const Outcomes& outcomes) {
  if (outcomes.successes + outcomes.failures < 1) return std::nullopt;
  return (outcomes.successes + 1) / (outcomes.successes + outcomes.failures + 2);
}

double experience(const Habits& habits) {
  return (amount(habits.hours, kTypical.hours) + amount(habits.searches, kTypical.searches) +
          amount(habits.pages, kTypical.pages)) /
         3;
}

double competence(const Habits& habits) {
  const double parallel =
      (weighted_mean(habits.windows, kTypical.windows) + weighted_mean(habits.tabs, kTypical.tabs)) / 2;
  return (habit(habits.finds * event_weight(kTypical.finds, kTypical.pages), habits.pages) +
          habit(habits.phrases * event_weight(kTypical.phrases, kTypical.searches), habits.searches) +
          habit(habits.operators * event_weight(kTypical.operators, kTypical.searches), habits.searches) +
          habit(parallel, habits.pages) + habits.results_skipped / std::max(1.0, habits.results_passed)) /
         5;
}

int coarse_level(double value) { return std::min(kTopLevel, static_cast<int>(value * (kTopLevel + 1))); }

double level_value(int level) { return (level + 0.5) / (kTopLevel + 1); }

Searcher searcher_from(std::optional<double> seen, const Levels& levels) {
  // What they say of their practice counts for a third, once anything has been seen.
  if (levels.practice)
    seen = (2 * seen.value_or(level_value(*levels.practice)) + level_value(*levels.practice)) / 3;
  return {seen, level_value(levels.experience), level_value(levels.competence)};
}

double expertise_score(const Searcher& searcher) {
  const double habits = searcher.competence + searcher.experience;
  return searcher.past_performance ? (2 * *searcher.past_performance + habits) / 4 : habits / 2;
}

std::vector<double> normalized_ranks(std::span<const double> scores) {
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  ranks.reserve(scores.size());
  for (const double score : scores) {
    const auto ties = std::ranges::equal_range(sorted, score);
    const auto doubled_place = (ties.begin() - sorted.begin()) + (ties.end() - sorted.begin());
    ranks.push_back(static_cast<double>(doubled_place) / static_cast<double>(2 * sorted.size()));
  }
  return ranks;
}

}  // namespace waymark
