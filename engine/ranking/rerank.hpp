// Blends an engine's order with what one's own marks and the pool's say:
//
//   score = gain × evidence − decay × ln(rank)
//   evidence = Σ voice × vote / (prior + Σ voice), over the members who marked the page for a similar query
//
// which is Zhang's page reputation (2011, eq. 4.1), divided by the voters' summed credibility and a prior in
// place of their number, so that members whom nobody believes cannot dilute it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ranking/mark_index.hpp"

namespace waymark {

inline constexpr std::size_t kMaxAdded = 3;

struct Witness {
  AuthorId author{};
  std::int64_t row = 0;  // Of their firmest mark on the side that prevailed.
};

struct RankedPage {
  std::optional<std::size_t> given;  // Its index among the engine's results; empty for an added page.
  double score = 0;
  double evidence = 0;             // From -1 to 1; 0 leaves the page where the engine put it.
  std::vector<Witness> witnesses;  // The weightiest few,
  std::size_t voters = 0;          // out of this many.
};

struct RerankRequest {
  Terms terms;
  std::vector<std::optional<PageKey>> pages;  // In the engine's order; empty where a URL is not a web page.
  Day today;
  bool may_add = true;
};

// Best first. `weights` holds how much each author counts, by AuthorId; one who is absent counts for nothing.
std::vector<RankedPage> rerank(const MarkIndex& index, std::span<const double> weights,
                               const RerankRequest& request);

}  // namespace waymark
