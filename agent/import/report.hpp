#pragma once

#include <functional>
#include <span>
#include <string>

namespace waymark {

struct ImportCounts {
  std::size_t visits = 0;
  std::size_t searches = 0;
  std::size_t pages = 0;
  std::size_t bookmarks = 0;
  std::size_t repeated = 0;  // There already.
  std::size_t blocked = 0;   // On a blocked site, or forgotten.
  std::size_t skipped = 0;
};

struct ImportProblem {
  std::string place;  // "line 3", "visit 812"
  std::string reason;
};

// Hears now and then how far an import is, from 0 to 1, and of each skipped record once. It is never called
// during a turn at the profile.
using ImportListener =
    std::function<void(const ImportCounts& counts, double share, std::span<const ImportProblem> problems)>;

}  // namespace waymark
