// Every mark that ranking may use, in memory and without its text: by page, for the results that an engine
// gave, and by the words of its query, for the pages that it missed. Marks with the same words share one
// query.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "base/time.hpp"
#include "pool/record_store.hpp"
#include "text/query.hpp"
#include "text/url.hpp"

namespace waymark {

// A query in the index. The sketch has one of its 32 bits set for each term, which rules most queries out
// without a trip to memory for their terms.
struct QueryRef {
  std::uint32_t id = 0;
  std::uint32_t sketch = 0;
  auto operator<=>(const QueryRef&) const = default;
};

inline std::uint32_t sketch_bit(Term term) { return std::uint32_t{1} << (term % 32); }

struct IndexedMark {
  std::uint32_t row = 0;  // In own_marks or, for another author, in records.
  AuthorId author{};
  QueryRef query;  // Set by the index.
  std::uint16_t day = 0;
  std::uint16_t expires = 0;
  std::int8_t weight = 0;  // In hundredths.
  bool signpost = false;
  std::uint16_t seen = 0;  // The day on which it arrived.
};

// As much of a mark as is kept with its query.
struct MarkBrief {
  PageKey page{};
  AuthorId author{};
  std::int8_t weight = 0;
  bool operator==(const MarkBrief&) const = default;
};

class MarkIndex {
 public:
  // Leaves out a member's marks beyond a thousand or so on one page, or for one query. They have one vote
  // anyway, and could otherwise make a search as slow as they liked.
  void add(PageKey page, const Terms& terms, IndexedMark mark);
  void remove(PageKey page, AuthorId author, std::int64_t row);

  std::span<const IndexedMark> marks_on(PageKey page) const;
  std::size_t size() const { return size_; }
  std::size_t marks_by(AuthorId author) const {
    const auto index = static_cast<std::size_t>(author);
    return index < counts_.size() ? counts_[index] : 0;
  }
  void prefetch(PageKey page) const { pages_.prefetch(page); }

  template <class Visit>
  void each_page(Visit visit) const {
    for (const auto& [page, marks] : pages_) visit(page, std::span<const IndexedMark>(marks));
  }

  // How many distinct queries there are, and which of them have a term.
  std::size_t query_count() const { return query_ids_.size(); }
  std::span<const QueryRef> queries_with(Term term) const;
  const Terms& terms_of(QueryRef query) const { return terms_[query.id]; }

  std::span<const MarkBrief> marks_for(QueryRef query) const { return briefs_[query.id]; }

 private:
  // How many marks each author has added to a list since it became long.
  template <class List>
  using Shares = absl::flat_hash_map<std::pair<List, AuthorId>, std::size_t>;

  QueryRef intern(const Terms& terms);
  void release(QueryRef query);

  absl::flat_hash_map<PageKey, absl::InlinedVector<IndexedMark, 1>> pages_;
  absl::flat_hash_map<Terms, QueryRef> query_ids_;
  absl::flat_hash_map<Term, absl::InlinedVector<QueryRef, 2>> postings_;
  std::vector<absl::InlinedVector<MarkBrief, 1>> briefs_;  // By query, as is the next.
  std::vector<Terms> terms_;
  std::vector<std::uint32_t> free_queries_;
  Shares<PageKey> page_shares_;
  Shares<std::uint32_t> query_shares_;
  std::size_t size_ = 0;
  std::vector<std::size_t> counts_;  // By author.
};

}  // namespace waymark
