#pragma once

#include <set>
#include <span>

#include "activity/event.hpp"
#include "privacy/recording.hpp"
#include "store/database.hpp"

namespace waymark {

enum class Fate : std::uint8_t { stored, repeated, dropped };

// An imported visit this near to a browser's visit to the same page is that visit.
inline constexpr Millis kSameVisit = std::chrono::seconds(5);

// A browser's own record of an imported visit.
struct Twin {
  std::int64_t browser = 0;  // In `sources`.
  bool came_back = false;    // To a browser, going back and reloading are returns to an earlier visit.
};

// Looks at the visits that began at most `age` before.
std::optional<Twin> find_twin(Database& db, PageKey page, Instant time, Millis age = kSameVisit);

struct Logged {
  std::vector<Fate> fates;     // One for each event.
  std::set<SearchId> touched;  // Searches whose marks may have changed.
};

// Stores each event once, and places new searches in their sessions. Drops what the rules forbid, what was
// forgotten, and the events of a visit that it does not have. The caller holds a transaction.
Logged log_events(Database& db, const RecordingRules& rules, const Source& source,
                  std::span<const Event> events);

}  // namespace waymark
