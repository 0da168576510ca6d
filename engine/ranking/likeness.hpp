// How much a result is worded like the titles of the pages that served, beyond the words of the query. It
// lets evidence reach results that nobody has opened.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "text/query.hpp"

namespace waymark {

class Likeness {
 public:
  explicit Likeness(Terms query) : query_(std::move(query)) {}

  void add(std::string_view title, double support);
  // To be called once, after the titles.
  void weigh_words(const std::function<double(Term)>& rarity);

  bool empty() const { return words_.empty(); }
  // From 0 to 1.
  double of(std::string_view title, std::string_view snippet) const;

 private:
  Terms query_;
  absl::flat_hash_map<Term, double> words_;
  double total_ = 0;
};

}  // namespace waymark
