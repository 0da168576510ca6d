// The last step of a re-ranking: what text and the user's own word add to the scores, and the order.
#pragma once

#include <string>
#include <vector>

#include "ranking/likeness.hpp"
#include "ranking/preferences.hpp"
#include "ranking/rerank.hpp"
#include "ranking/result.hpp"

namespace waymark {

struct Entry {
  Result result;
  const RankedPage* page = nullptr;
  std::optional<Preference> preference;
};

// Best first.
std::vector<Result> put_in_order(std::vector<Entry> entries, const Likeness& likeness,
                                 const BlendWeights& weights);

}  // namespace waymark
