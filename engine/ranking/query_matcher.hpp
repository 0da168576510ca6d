#pragma once

#include <vector>

#include "ranking/mark_index.hpp"

namespace waymark {

struct SimilarQuery {
  QueryRef query;
  double similarity = 0;
};

// ln(1 + (queries + 1000) / (queries with it + 10))
double rarity(const MarkIndex& index, Term term);

// Compares one query with those in the index:
//
//   similarity = sqrt(share of this query's rarity that the other has × share of the other's words that
//   match)
class QueryMatcher {
 public:
  QueryMatcher(const MarkIndex& index, const Terms& terms);

  double similarity(QueryRef query) const;

  // False only if the similarity is 0.
  bool may_match(QueryRef query) const { return (query.sketch & sketch_) != 0; }

  // Exactly the queries of at least this similarity, found from the rarest words alone.
  std::vector<SimilarQuery> queries_within(double least_similarity) const;

 private:
  struct Word {
    Term term = 0;
    double share = 0;  // Of the query's summed rarity.
  };

  bool has(QueryRef query, Term term) const;

  // False only if the similarity is below `least`.
  bool may_reach(QueryRef query, double least) const;

  const MarkIndex& index_;
  absl::InlinedVector<Word, 8> words_;  // Rarest first.
  std::uint32_t sketch_ = 0;
};

}  // namespace waymark
