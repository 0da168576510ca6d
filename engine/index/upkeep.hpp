// Decides which segments to write again.
#pragma once

#include "index/snapshot.hpp"

namespace waymark {

enum class Pace : std::uint8_t {
  busy,  // More pages are on their way, so merging now would be done over again.
  rest
};

struct Chore {
  std::size_t first = 0;  // Among the parts.
  std::size_t count = 0;
  bool rebuild = false;  // From the pages; otherwise a merge.
};

std::optional<Chore> next_chore(std::span<const Part> parts, Pace pace);

}  // namespace waymark
