// Blends an engine's order with what one's own marks and the pool's say:
//
//   score = ln(engine × rank^−decay + support) + ln((support + doubt) / (support + opposition + doubt))
//
// The first term is the chance that this is the page that serves, with the engine's order for a prior. The
// second is Zhang's page reputation (2011, eq. 4.1), divided by the voters' summed credibility and a prior in
// place of their number, so that members whom nobody believes cannot dilute it.
#pragma once

#include "ranking/jury.hpp"

namespace waymark {

inline constexpr std::size_t kMaxAdded = 3;
inline constexpr std::ptrdiff_t kNamedWitnesses = 3;

// Where a page may be listed.
enum class Place : std::uint8_t { by_score, last, nowhere };

struct RankedPage {
  std::optional<std::size_t>
      given;  // Its index among the engine's results; empty for a page that is not one.
  Place place = Place::by_score;
  double closeness = 1;  // How much of its support counts; less for one that is added for another query.
  double score = 0;
  Finding
      finding;  // Without witnesses if they say too little. Otherwise those who prevail, weightiest first.
};

struct RerankRequest {
  Terms terms;
  std::vector<Terms> earlier;                 // The session's queries.
  std::vector<std::optional<PageKey>> pages;  // In the engine's order; empty where a URL is not a web page.
  Day today;
  bool may_add = true;
  bool has_text = false;  // Titles or snippets came with the results.
};

// The given pages in their order, then others, best first.
std::vector<RankedPage> rerank(const MarkIndex& index, const Voices& voices, const Weights& weights,
                               const RerankRequest& request);

}  // namespace waymark
