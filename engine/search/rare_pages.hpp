// The pages that have a query's rare words. Those lists are short, so they are read whole, a word at a time.
// A page that can have no other word of the query then has its score; the others have a tight bound.
#pragma once

#include "search/scan.hpp"

namespace waymark {

// One to a thread at a time.
class RarePages {
 public:
  RarePages(const Scan& scan, const SizedNeeds& needs);

  // Whether no other page can match.
  bool are_all() const { return are_all_; }
  bool has(std::uint32_t page) const;

  // Like RangeBounds::take, but offers the pages whose scores it knows.
  bool take(int round, Candidates& candidates);

 private:
  struct Memory;

  void gather(const SlotNumbers& need);
  void look_for(Matcher::List& list);
  void keep_with(const SlotNumbers& need);
  void score(bool new_pages);

  const Scan& scan_;
  Memory& memory_;
  bool are_all_;
  bool done_ = false;
};

}  // namespace waymark
