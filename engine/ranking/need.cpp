#include "ranking/need.hpp"

#include <algorithm>

namespace waymark {

Need::Need(const MarkIndex& index, const QueryWeights& weights, const Terms& typed,
           std::span<const Terms> earlier)
    : weights_(weights), typed_(index, typed) {
  for (const Terms& terms : earlier) earlier_.emplace_back(index, terms);
}

double Need::match_for(double similarity) const {
  return std::clamp((similarity - weights_.unrelated) / (weights_.same_need - weights_.unrelated), 0.0, 1.0);
}

double Need::match(QueryRef query) {
  const auto may_match = [&](const QueryMatcher& matcher) { return matcher.may_match(query); };
  if (!may_match(typed_) && (query.sketch & ~related_words_) != 0 &&
      std::ranges::none_of(earlier_, may_match))
    return 0;
  const auto [known, fresh] = matches_.try_emplace(query.id);
  if (!fresh) return known->second;
  double unlike = 1 - typed_.similarity(query);
  for (const QueryMatcher& matcher : earlier_) unlike *= 1 - weights_.session * matcher.similarity(query);
  return known->second = match_for(1 - unlike);
}

bool Need::relate(QueryRef query, double closeness) {
  const double related = match_for(weights_.cluster * closeness);
  if (related <= match(query)) return false;
  matches_[query.id] = related;
  related_words_ |= query.sketch;
  return true;
}

}  // namespace waymark
