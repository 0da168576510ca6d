// The readable text of pages, as it is stored.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "activity/event.hpp"
#include "store/database.hpp"

namespace waymark {

inline constexpr std::size_t kMaxPageBytes = std::size_t{2} << 20;

// Cuts the text to kMaxPageBytes and compresses it. Needs no turn at the profile.
PackedText pack_text(std::string_view text);
// Throws if the bytes are damaged.
std::string unpack_text(std::string_view packed);

enum class Origin : std::uint8_t { browser, import, fetch };
inline constexpr std::array<std::string_view, 3> kOriginNames{"browser", "import", "fetch"};

struct PageText {
  Url url;
  std::string title;
  PackedText text;
  Origin origin = Origin::import;
  std::optional<Instant> time;
  std::optional<VisitId> visit;
};

// Replaces the page's text, unless the stored one is the same or known to be newer. True if it did.
bool keep_text(Database& db, const PageText& page);

}  // namespace waymark
