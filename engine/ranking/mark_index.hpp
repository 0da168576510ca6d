// Every mark that ranking may use, in memory and without its text: by page, for the results that an engine
// gave, and by the words of its query, for the pages that it missed. Marks with the same words share one
// query.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "base/time.hpp"
#include "pool/replica.hpp"
#include "text/query.hpp"
#include "text/url.hpp"

namespace waymark {

using QueryId = std::uint32_t;

struct IndexedMark {
  std::int64_t row = 0;  // In own_marks or, for another author, in records.
  AuthorId author{};
  QueryId query = 0;  // Set by the index.
  std::uint16_t day = 0;
  std::uint16_t expires = 0;
  std::int8_t weight = 0;  // In hundredths.
  bool signpost = false;
};

class MarkIndex {
 public:
  void add(PageKey page, const Terms& terms, IndexedMark mark);
  void remove(PageKey page, AuthorId author, std::int64_t row);

  std::span<const IndexedMark> marks_on(PageKey page) const;

  template <class Visit>
  void each_page(Visit visit) const {
    for (const auto& [page, marks] : pages_) visit(std::span<const IndexedMark>(marks));
  }

  // How many distinct queries there are, and which of them have a term.
  std::size_t query_count() const { return query_ids_.size(); }
  std::span<const QueryId> queries_with(Term term) const;
  const Terms& terms_of(QueryId query) const { return queries_[query].terms; }

  // A summary of a query's terms, one bit for each, that rules most queries out without reading them.
  using Sketch = std::uint32_t;
  static Sketch sketch_bit(Term term) { return Sketch{1} << (term % 32); }
  Sketch sketch_of(QueryId query) const { return sketches_[query]; }

  // The pages that served a query, once for each positive mark.
  std::span<const PageKey> pages_for(QueryId query) const { return queries_[query].served; }

 private:
  struct Query {
    Terms terms;
    absl::InlinedVector<PageKey, 2> served;
    std::uint32_t marks = 0;
  };

  QueryId intern(const Terms& terms);
  void release(QueryId id);

  absl::flat_hash_map<PageKey, absl::InlinedVector<IndexedMark, 1>> pages_;
  absl::flat_hash_map<Terms, QueryId> query_ids_;
  absl::flat_hash_map<Term, absl::InlinedVector<QueryId, 4>> postings_;
  std::vector<Query> queries_;
  std::vector<Sketch> sketches_;
  std::vector<QueryId> free_queries_;
};

}  // namespace waymark
