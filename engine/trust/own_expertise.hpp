// One's own expertise, with the four criteria of Dondio and Longo (2011, section 6) for each session.
#pragma once

#include <span>

#include "activity/sessions.hpp"
#include "base/weights.hpp"
#include "trust/expertise.hpp"

namespace waymark {

// Expertise is read from this many of the latest searches.
inline constexpr std::size_t kExpertiseSearches = 1000;

// How one session went.
struct Effort {
  double success = 0;
  double pages = 0;
  double queries = 0;
  double seconds = 0;
  double links = 0;  // From the result page to the page that served.
};

// From 0 to 1 for each: the paper's Qdiff, which ranks them by each of the five signs and counts failure
// double.
std::vector<double> difficulties(std::span<const Effort> efforts);

struct OwnExpertise {
  Habits habits;
  Outcomes outcomes;  // Of the sessions in which a page was opened: did one serve?
  Effort usual;       // Their means.
  Effort hardest;     // Those of the hardest third.
  std::int64_t sessions = 0;
};

OwnExpertise read_own_expertise(Database& db, const EvidenceWeights& weights);

}  // namespace waymark
