// A page as the index takes it in.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/time.hpp"
#include "index/models.hpp"
#include "pages/catalog.hpp"
#include "text/url.hpp"

namespace waymark {

// What is kept beside a page's words.
struct PageFacts {
  PageKey key{};
  PageId id{};
  std::uint32_t first = 0;  // When it was first and last seen, in minutes since 1970; 0 if that is unknown.
  std::uint32_t last = 0;
  std::uint8_t merit = 0;  // In tenths.
  std::uint8_t title_words = 0;
  std::uint8_t url_words = 0;
  Norm norm = 0;
};

inline std::uint32_t minute_number(Instant time) {
  return static_cast<std::uint32_t>(
      std::chrono::floor<std::chrono::minutes>(time).time_since_epoch().count());
}

struct Document {
  PageFacts facts;
  std::string_view url;
  std::string_view title;
  std::string_view text;
  std::string_view keywords;  // No phrase runs from one of its lines to the next.
};

// Positions run through the title, repeated so that its words count for more, then the URL, the text and the
// keywords. A position without a word after each keeps phrases apart.
inline constexpr std::uint32_t kTitleRepeats = 3;
inline constexpr std::uint32_t kMaxTitleWords = 255;

inline std::uint32_t text_start(const PageFacts& page) {
  return kTitleRepeats * (page.title_words + 1U) + page.url_words + 1;
}

}  // namespace waymark
