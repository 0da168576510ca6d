#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "api/json.hpp"

namespace waymark::lab {

struct SearchSpeedOptions {
  std::filesystem::path corpus;
  std::size_t pages = 0;
  std::vector<std::string> engines{"waymark", "tantivy", "xapian", "fts5"};
  std::size_t passes = 5;
  double budget_seconds = 120;
  std::uint64_t seed = 1;
  std::filesystem::path keep;
  std::filesystem::path times;
};

// Has each engine index the same grown pages and answer the same queries. Returns the figures by engine.
Json search_speed(const SearchSpeedOptions& options);

}  // namespace waymark::lab
