// A session is a run of consecutive searches, in any tab or browser. Each search stores only whether it opens
// one, which depends on the search before it; so searches may arrive in any order.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "activity/event.hpp"
#include "store/database.hpp"

namespace waymark {

// Whether a query, typed `gap` after the previous one, has a new need behind it.
bool opens_session(std::string_view previous_query, std::string_view query, Millis gap);

// Decides that for a stored search and the one after it. Returns the one before it.
std::optional<SearchId> place_in_session(Database& db, SearchId search);

// Decides it for the search after one that is gone or hidden. Returns the one before the gap.
std::optional<SearchId> close_gap(Database& db, SearchId gone, Instant time);

// Whether no search has continued this one's session, so far.
bool ends_session(Database& db, SearchId search);

using Session = std::vector<SearchId>;  // Oldest first.

// The sessions that began at `since` or later, newest first.
std::vector<Session> list_sessions(Database& db, Instant since, std::size_t offset, std::size_t limit);
std::int64_t count_sessions(Database& db, Instant since);

}  // namespace waymark
