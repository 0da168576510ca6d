#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace waymark {

inline constexpr std::size_t kMaxTextBytes = 1024;  // Of a query, title or snippet.
inline constexpr std::size_t kMaxNameBytes = 64;    // Of a member, pool or search engine.

// One line of valid UTF-8, cut between characters to fit `max_bytes`. Control characters, direction overrides
// and runs of white space become one space, so the text cannot steer a terminal or disguise its neighbours.
// Invisible characters go, so that a member who approves a text has seen all of it.
std::string clean_text(std::string_view text, std::size_t max_bytes = kMaxTextBytes);

}  // namespace waymark
