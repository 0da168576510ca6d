#pragma once

#include <filesystem>
#include <vector>

#include "api/json.hpp"

namespace waymark::lab {

struct SpeedOptions {
  std::vector<std::filesystem::path> logs;
  std::size_t marks = 1'000'000;
  std::size_t members = 200;
  std::size_t searches = 10'000;
  std::uint64_t seed = 1;
  std::filesystem::path keep;
};

// Stores a pool of signed marks in a real profile. Then times `rerank` through waymark-host and its agent,
// and the FTS5 query for the same searches, each search once.
Json rerank_speed(const SpeedOptions& options);

}  // namespace waymark::lab
