#include "ranking/mark_index.hpp"

#include <algorithm>

namespace waymark {
namespace {

// From the back, where the marks that still change are.
template <class List, class Matches>
auto find_last(List& list, Matches matches) {
  const auto found = std::find_if(list.rbegin(), list.rend(), matches);
  return found == list.rend() ? list.end() : std::prev(found.base());
}

template <class List, class Value>
void erase_one(List& list, Value value) {
  list.erase(find_last(list, [&](Value item) { return item == value; }));
}

}  // namespace

QueryId MarkIndex::intern(const Terms& terms) {
  const auto [entry, fresh] = query_ids_.try_emplace(terms, static_cast<QueryId>(queries_.size()));
  if (!fresh) return entry->second;
  if (free_queries_.empty()) {
    queries_.emplace_back();
    sketches_.emplace_back();
  } else {
    entry->second = free_queries_.back();
    free_queries_.pop_back();
  }
  const QueryId id = entry->second;
  queries_[id].terms = terms;
  sketches_[id] = 0;
  for (const Term term : terms) {
    postings_[term].push_back(id);
    sketches_[id] |= sketch_bit(term);
  }
  return id;
}

void MarkIndex::release(QueryId id) {
  for (const Term term : queries_[id].terms) {
    erase_one(postings_[term], id);
    if (postings_[term].empty()) postings_.erase(term);
  }
  query_ids_.erase(queries_[id].terms);
  free_queries_.push_back(id);
}

void MarkIndex::add(PageKey page, const Terms& terms, IndexedMark mark) {
  mark.query = intern(terms);
  Query& query = queries_[mark.query];
  ++query.marks;
  if (mark.weight > 0) query.served.push_back(page);
  pages_[page].push_back(mark);
}

void MarkIndex::remove(PageKey page, AuthorId author, std::int64_t row) {
  const auto entry = pages_.find(page);
  if (entry == pages_.end()) return;
  auto& marks = entry->second;
  auto* const mark =
      find_last(marks, [&](const IndexedMark& m) { return m.author == author && m.row == row; });
  if (mark == marks.end()) return;
  Query& query = queries_[mark->query];
  if (mark->weight > 0) erase_one(query.served, page);
  if (--query.marks == 0) release(mark->query);
  marks.erase(mark);
  if (marks.empty()) pages_.erase(entry);
}

std::span<const IndexedMark> MarkIndex::marks_on(PageKey page) const {
  const auto entry = pages_.find(page);
  return entry == pages_.end() ? std::span<const IndexedMark>() : entry->second;
}

std::span<const QueryId> MarkIndex::queries_with(Term term) const {
  const auto entry = postings_.find(term);
  return entry == postings_.end() ? std::span<const QueryId>() : entry->second;
}

}  // namespace waymark
