#include "ranking/query_matcher.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace waymark {
namespace {

// Smoothing: with few queries stored, all words are about equally rare.
constexpr double kImaginedQueries = 1000;
constexpr double kImaginedUses = 10;

constexpr double kRounding = 1e-9;

}  // namespace

double rarity(const MarkIndex& index, Term term) {
  return std::log1p((static_cast<double>(index.query_count()) + kImaginedQueries) /
                    (static_cast<double>(index.queries_with(term).size()) + kImaginedUses));
}

QueryMatcher::QueryMatcher(const MarkIndex& index, const Terms& terms) : index_(index) {
  double total = 0;
  for (const Term term : terms) {
    words_.push_back({term, rarity(index, term)});
    total += words_.back().share;
    sketch_ |= sketch_bit(term);
  }
  for (Word& word : words_) word.share /= total;
  std::ranges::stable_sort(words_, std::greater(), &Word::share);
}

// Counted without a branch, which the processor could not predict.
bool QueryMatcher::has(QueryRef query, Term term) const {
  int found = 0;
  for (const Term other : std::span<const Term>(index_.terms_of(query)))
    found += static_cast<int>(other == term);
  return found != 0;
}

double QueryMatcher::similarity(QueryRef query) const {
  double share = 0;
  double matching = 0;
  for (const Word& word : words_) {
    const double present = static_cast<int>(has(query, word.term));
    share += present * word.share;
    matching += present;
  }
  return std::sqrt(share * matching /
                   static_cast<double>(std::max<std::size_t>(1, index_.terms_of(query).size())));
}

bool QueryMatcher::may_reach(QueryRef query, double least) const {
  const std::uint32_t sketch = query.sketch;
  double share = 0;
  double matching = 0;
  for (const Word& word : words_) {
    const double present = (sketch & sketch_bit(word.term)) != 0 ? 1 : 0;
    share += present * word.share;
    matching += present;
  }
  // Each bit that is not ours stands for at least one word that does not match.
  return share * matching + kRounding >= least * least * (matching + std::popcount(sketch & ~sketch_));
}

std::vector<SimilarQuery> QueryMatcher::queries_within(double least_similarity) const {
  std::vector<SimilarQuery> found;
  std::vector<QueryRef> possible;
  double unread = 1;
  // A query with none of the words so far has at most the others' share.
  for (const auto* word = words_.begin();
       word != words_.end() && unread + kRounding >= least_similarity * least_similarity;
       unread -= word++->share) {
    possible.clear();
    for (const QueryRef query : index_.queries_with(word->term)) {
      if (!may_reach(query, least_similarity)) continue;
      __builtin_prefetch(&index_.terms_of(query));
      possible.push_back(query);
    }
    for (const QueryRef query : possible) {
      const bool found_before =
          std::any_of(words_.begin(), word, [&](const Word& rarer) { return has(query, rarer.term); });
      if (const double value = found_before ? 0 : similarity(query); value >= least_similarity)
        found.push_back({query, value});
    }
  }
  return found;
}

}  // namespace waymark
