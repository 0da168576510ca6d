// What a searcher wants, as far as queries tell: the one just typed, the earlier ones of the session, and
// those that led others to the same pages.
#pragma once

#include "base/weights.hpp"
#include "ranking/query_matcher.hpp"

namespace waymark {

class Need {
 public:
  Need(const MarkIndex& index, const QueryWeights& weights, const Terms& typed,
       std::span<const Terms> earlier);

  const QueryMatcher& typed() const { return typed_; }

  // How far a mark for that query speaks to this need, from 0 to 1.
  double match(QueryRef query);

  // The query led to a page that meets this need as far as `closeness` says. True if it now matches better.
  bool relate(QueryRef query, double closeness);

 private:
  double match_for(double similarity) const;

  const QueryWeights& weights_;
  QueryMatcher typed_;
  std::vector<QueryMatcher> earlier_;
  absl::flat_hash_map<std::uint32_t, double> matches_;  // By query.
  std::uint32_t related_words_ = 0;                     // The sketches of those that `relate` has raised.
};

}  // namespace waymark
