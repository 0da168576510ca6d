// Whether a search has a new need behind it, from what came before it alone.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace waymark {

// A decision looks back on this many searches, of the last hour.
inline constexpr std::size_t kLookBack = 16;
inline constexpr Millis kRecent = std::chrono::hours(1);

// A query as its character trigrams, which survive typing errors and changes of word form.
struct Wording {
  explicit Wording(std::string_view query);

  std::vector<std::uint32_t> trigrams;  // Sorted.
  bool has_address = false;             // As "example.org" is. Such a query seldom goes on with anything.
};

// The share of the shorter one's trigrams that the other has too.
double overlap(const Wording& first, const Wording& second);

struct TypedQuery {
  Instant time;
  Wording wording;
};

// What ties a search to the one before it, besides time and wording.
struct Ties {
  double shared_results = 0;  // The share of its results that the other had.
  bool chained = false;       // It was made in the other's tab, or from a page that the other led to.
  Millis reading{};           // How long the other's pages were in use.
};

// `earlier` has the searches before it, latest first.
bool opens_session(const TypedQuery& search, std::span<const TypedQuery> earlier, const Ties& ties);

}  // namespace waymark
