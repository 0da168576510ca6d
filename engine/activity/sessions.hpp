// A session is a run of consecutive searches, in any tab or browser. Each search stores only whether it opens
// one. That depends on the searches before it, and not on their decisions, so searches may arrive in any
// order.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "activity/event.hpp"
#include "store/database.hpp"

namespace waymark {

// A page is credited to at most this many of the queries before the one that found it.
inline constexpr std::size_t kCreditedQueries = 3;

struct SearchRow {
  SearchId id{};
  Instant time;
  std::string query;
  bool opens = false;
};

// Each is empty for a search that is hidden or gone.
std::optional<SearchRow> search_at(Database& db, SearchId id);
// The nearest first. `from` need not be stored.
std::vector<SearchRow> searches_before(Database& db, const SearchRow& from, std::size_t limit);
std::optional<SearchRow> search_after(Database& db, const SearchRow& from);

// Decides again where sessions open, after these searches or their trails have changed. Returns them, and the
// others whose marks may change with them.
std::set<SearchId> settle_sessions(Database& db, const std::set<SearchId>& touched);

// The search to count as touched for one that is gone or hidden.
std::optional<SearchId> beside_gap(Database& db, SearchId gone, Instant time);

// Whether no search has continued this one's session, so far.
bool ends_session(Database& db, SearchId search);

using Session = std::vector<SearchRow>;  // Oldest first.

// The sessions that began at `since` or later, newest first.
std::vector<Session> list_sessions(Database& db, Instant since, std::size_t offset, std::size_t limit);
std::int64_t count_sessions(Database& db, Instant since);

}  // namespace waymark
