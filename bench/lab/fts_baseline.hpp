// What the mark index replaces: finding the marks for similar queries with SQLite's full-text search. It has
// every advantage: it is in memory and in this process, merged into one segment, and does no re-ranking.
#pragma once

#include <string_view>

#include "pool/content.hpp"
#include "store/database.hpp"

namespace waymark::lab {

class FtsBaseline {
 public:
  FtsBaseline();

  void add(std::size_t member, const Mark& mark);
  void finish();

  // Fetches the 100 best marks by BM25 among those that share a content word with the query, and returns how
  // many it got.
  std::size_t fetch(std::string_view query);

 private:
  Database db_{":memory:"};
};

}  // namespace waymark::lab
