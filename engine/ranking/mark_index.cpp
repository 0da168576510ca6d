#include "ranking/mark_index.hpp"

#include <algorithm>

namespace waymark {
namespace {

constexpr std::size_t kLongList = 256;
constexpr std::size_t kShareOfLongList = 1024;

template <class Shares>
bool take_share(Shares& shares, const typename Shares::key_type& key, std::size_t list_size) {
  if (list_size < kLongList || key.second == AuthorId::self) return true;
  std::size_t& taken = shares[key];
  if (taken == kShareOfLongList) return false;
  ++taken;
  return true;
}

template <class Shares>
void return_share(Shares& shares, const typename Shares::key_type& key) {
  if (const auto share = shares.find(key); share != shares.end() && --share->second == 0) shares.erase(share);
}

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

QueryRef MarkIndex::intern(const Terms& terms) {
  const auto [entry, fresh] = query_ids_.try_emplace(terms);
  QueryRef& query = entry->second;
  if (!fresh) return query;
  if (free_queries_.empty()) {
    free_queries_.push_back(static_cast<std::uint32_t>(briefs_.size()));
    briefs_.emplace_back();
    terms_.emplace_back();
  }
  query.id = free_queries_.back();
  free_queries_.pop_back();
  terms_[query.id] = terms;
  for (const Term term : terms) query.sketch |= sketch_bit(term);
  for (const Term term : terms) postings_[term].push_back(query);
  return query;
}

void MarkIndex::release(QueryRef query) {
  for (const Term term : terms_of(query)) {
    erase_one(postings_[term], query);
    if (postings_[term].empty()) postings_.erase(term);
  }
  query_ids_.erase(terms_of(query));
  free_queries_.push_back(query.id);
}

void MarkIndex::add(PageKey page, const Terms& terms, IndexedMark mark) {
  auto& marks = pages_[page];
  if (!take_share(page_shares_, {page, mark.author}, marks.size())) return;
  mark.query = intern(terms);
  auto& briefs = briefs_[mark.query.id];
  if (!take_share(query_shares_, {mark.query.id, mark.author}, briefs.size())) {
    if (marks.size() >= kLongList) return_share(page_shares_, {page, mark.author});
    if (marks.empty()) pages_.erase(page);
    return;
  }
  briefs.push_back({page, mark.author, mark.weight});
  marks.push_back(mark);
  const auto author = static_cast<std::size_t>(mark.author);
  counts_.resize(std::max(counts_.size(), author + 1));
  ++counts_[author];
  ++size_;
}

void MarkIndex::remove(PageKey page, AuthorId author, std::int64_t row) {
  const auto entry = pages_.find(page);
  if (entry == pages_.end()) return;
  auto& marks = entry->second;
  auto* const mark =
      find_last(marks, [&](const IndexedMark& m) { return m.author == author && m.row == row; });
  if (mark == marks.end()) return;
  return_share(page_shares_, {page, author});
  return_share(query_shares_, {mark->query.id, author});
  erase_one(briefs_[mark->query.id], MarkBrief{page, author, mark->weight});
  if (marks_for(mark->query).empty()) release(mark->query);
  marks.erase(mark);
  --size_;
  --counts_[static_cast<std::size_t>(author)];
  if (marks.empty()) pages_.erase(entry);
}

std::span<const IndexedMark> MarkIndex::marks_on(PageKey page) const {
  const auto entry = pages_.find(page);
  return entry == pages_.end() ? std::span<const IndexedMark>() : entry->second;
}

std::span<const QueryRef> MarkIndex::queries_with(Term term) const {
  const auto entry = postings_.find(term);
  return entry == postings_.end() ? std::span<const QueryRef>() : entry->second;
}

}  // namespace waymark
