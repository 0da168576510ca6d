#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace waymark::lab {

struct SpeedQuery {
  std::string text;
  std::string for_peers;  // Without the stop words that Waymark drops by itself.
  std::string set;        // "game" or "runs".
  std::string kind;       // "union", "required", "negated" or "phrase".
};

struct QueryClause {
  std::string sign;  // "+", "-" or none.
  bool quoted = false;
  std::string words;
};

std::vector<QueryClause> clauses_of(const std::string& query);

// The benchmark game's queries, if there is such a file, and as many runs of words from the spooled pages.
// They are shuffled, so that the first so many are a fair sample.
std::vector<SpeedQuery> choose_queries(const std::filesystem::path& game, const std::filesystem::path& spool,
                                       std::size_t pages, std::uint64_t seed);

}  // namespace waymark::lab
