// Made-up rare words, which keep a grown collection's vocabulary on the curve of the real one. By Heaps' law,
// n bytes of text have V(n) = K n^β different words. The words that the real pages lack make up a steady
// share of further text: the slope of V where those pages end. Each is new if V calls for one, and otherwise
// repeats an earlier one in proportion to its use so far (Simon 1955), which gives them Zipf's distribution.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <random>
#include <string>
#include <vector>

#include "lab/speed/spool.hpp"

namespace waymark::lab {

class FreshWords {
 public:
  // Fits β to the pages, which must be in random order.
  explicit FreshWords(const std::vector<CorpusPage>& real);

  void sprinkle(std::string& text, std::mt19937_64& random);

  double heaps_exponent() const { return exponent_; }
  std::size_t vocabulary() const { return known_.size(); }

 private:
  std::string coin(std::mt19937_64& random);

  absl::flat_hash_set<std::string> known_;
  std::vector<std::string> real_words_;
  std::vector<std::string> uses_;
  double real_bytes_ = 0;
  double grown_bytes_ = 0;
  double exponent_ = 0;
};

}  // namespace waymark::lab
