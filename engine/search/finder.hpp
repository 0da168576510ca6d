// One search of a snapshot: the best pages, and where the query's words stand in them.
#pragma once

#include "search/scan.hpp"

namespace waymark {

struct SearchRequest {
  std::string_view query;
  std::size_t depth = 10;  // How many pages to find.
  bool prefix = false;     // The last word is still being typed.
  Model model = kDefaultModel;
  Instant now;
};

// Whether a page was seen from one time until before another.
using SeenBetween = std::function<bool(PageKey, Instant, Instant)>;

// A clause in a page.
struct Occurrence {
  std::uint32_t start = 0;
  std::uint32_t length = 0;
  std::uint32_t clause = 0;
  float weight = 0;
};

class Finder {
 public:
  // The snapshot must outlive it.
  Finder(const Snapshot& index, const SearchRequest& request, const SeenBetween& seen_between);

  const std::vector<Hit>& hits() const { return hits_; }  // Best first.
  const ParsedQuery& query() const { return query_; }

  // In order of position.
  std::vector<Occurrence> occurrences(const Hit& hit);
  // The words, within the query's text, that no page has.
  std::vector<std::string_view> unknown_words() const;

 private:
  ParsedQuery query_;
  Plan plan_;
  absl::InlinedVector<Matcher, 2> matchers_;  // By part.
  std::vector<Hit> hits_;
};

}  // namespace waymark
