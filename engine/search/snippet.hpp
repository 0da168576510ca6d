// Shows why a page was found. The index says at which positions the query occurs, so the text is only cut
// into words again, not stemmed.
#pragma once

#include "search/finder.hpp"

namespace waymark {

// One clean line, and the start and end of each match in it, counted in code points.
struct Highlighted {
  std::string text;
  std::vector<std::pair<std::size_t, std::size_t>> matches;
};

Highlighted highlight_title(std::string_view title, std::span<const Occurrence> occurrences);

// The passage with the most of the query. The text's first word is at `first_position`.
Highlighted make_snippet(std::string_view text, std::uint32_t first_position,
                         std::span<const Occurrence> occurrences);

}  // namespace waymark
