#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/postings.hpp"

namespace waymark {

// One term's postings, uncompressed.
struct PlainPostings {
  std::vector<std::uint32_t> pages;
  std::vector<std::uint32_t> counts;
  std::vector<std::uint32_t> positions;  // Page by page; below 2^23.

  void clear() {
    pages.clear();
    counts.clear();
    positions.clear();
  }
};

// Appends what Postings reads, and returns the term's peak. `weights` has one for each page. Uses up
// the positions.
Peak write_postings(PlainPostings& postings, std::span<const PeakWeights> weights, std::string& out);

}  // namespace waymark
