// Grows a collection of any size from real pages.
#pragma once

#include <cstdint>
#include <vector>

#include "lab/speed/spool.hpp"

namespace waymark::lab {

struct Growth {
  double heaps_exponent = 0;
  std::size_t vocabulary = 0;
};

// Visits `count` pages in random order: the real ones, or as many as fit, and made-up ones for the rest. Each
// of those has the length and the folder of a real page, and paragraphs from it and its neighbours in the
// tree of URL paths.
Growth grow_pages(std::vector<CorpusPage> real, std::size_t count, std::uint64_t seed,
                  const PageVisitor& visit);

}  // namespace waymark::lab
