// The expertise function of Dondio and Longo (2011, sections 5.4, 6.4 and 6.5). Each part lies in [0, 1].
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "pool/content.hpp"

namespace waymark {

inline constexpr double kOneHopAway = 0.5;  // The success of a page that links to the answer.

struct Outcomes {
  // `difficulty` is from 0 to 1. Success counts for more on a hard query, and failure on an easy one.
  void add(double success, double failure, double difficulty) {
    successes += (0.5 + difficulty) * success;
    failures += (1.5 - difficulty) * failure;
  }

  double successes = 0;
  double failures = 0;
};

// The mean of Beta(successes + 1, failures + 1). Empty for a newcomer, who has less than one outcome.
std::optional<double> past_performance(const Outcomes& outcomes);

// Counts over some of one's searches and the pages that they led to.
struct Habits {
  double searches = 0;
  double pages = 0;
  double hours = 0;
  double finds = 0;
  double phrases = 0;
  double operators = 0;
  std::array<double, 4> windows{};  // Pages read with 2, 3, 4, and 5 or more windows open.
  std::array<double, 5> tabs{};     // With 2, 3, 4, 5, and 6 or more tabs.
  double results_passed = 0;        // Results shown down to the last one opened,
  double results_skipped = 0;       // and those of them that were not.
};

// An event weighs the inverse of its frequency among people at large.
constexpr double event_weight(double occurrences, double opportunities) {
  return opportunities / occurrences;
}

double experience(const Habits& habits);
double competence(const Habits& habits);

int coarse_level(double value);
double level_value(int level);

struct Searcher {
  std::optional<double> past_performance;
  double experience = 0;
  double competence = 0;
};

// Another member, from their levels and the past performance that has been seen here.
Searcher searcher_from(std::optional<double> seen, const Levels& levels);

// (2 Tpp + Tcomp + Texp) / 4; for a newcomer, the mean of the other two.
double expertise_score(const Searcher& searcher);

// Each score's place among all, strictly between 0 and 1 so that the last is not silenced. Ties share a
// place.
std::vector<double> normalized_ranks(std::span<const double> scores);

}  // namespace waymark
