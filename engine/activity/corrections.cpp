#include "activity/corrections.hpp"

#include <stdexcept>

#include "activity/trail.hpp"
#include "text/query.hpp"

namespace waymark {
namespace {

constexpr std::int64_t kVisitsTried = 200;
constexpr std::chrono::days kLongestBreak{1000};

std::string new_id(const Random& random) { return to_hex(view(draw<12>(random))); }

Event event_on(Database& db, VisitId visit, EventType type, Instant now, const Random& random) {
  return {new_id(random), db.value<std::string>("SELECT uid FROM visits WHERE id = ?", visit).value_or(""),
          now, type};
}

SearchRow require_search(Database& db, SearchId id) {
  std::optional<SearchRow> row = search_at(db, id);
  if (!row) throw std::invalid_argument("there is no such search; `waymark sessions` shows their ids");
  return *std::move(row);
}

SearchRow opener_of(Database& db, SearchId id) {
  SearchRow row = require_search(db, id);
  while (!row.opens) row = searches_before(db, row, 1).at(0);
  return row;
}

struct Met {
  Terms terms;
  Reading reading;
};

// The searches that led to the page, the latest first.
std::vector<Met> searches_that_met(Database& db, PageKey page) {
  std::vector<Met> met;
  std::set<SearchId> seen;
  // A result that redirects has marks, and no visit, under its own URL.
  for (const auto& [visit, time] : db.rows<VisitId, Instant>(
           "SELECT id, time FROM visits WHERE page = ?1 AND NOT hidden UNION ALL "
           "SELECT search, time FROM own_marks JOIN searches ON searches.id = search WHERE page = ?1 "
           "ORDER BY 2 DESC LIMIT ?2",
           page, kVisitsTried)) {
    const std::optional<SearchId> search = search_behind(db, visit);
    if (!search || !seen.insert(*search).second) continue;
    const Trail trail = read_trail(db, *search);
    for (const Reading& reading : trail.readings) {
      if (reading.page == page || std::ranges::count(reading.visits, visit) != 0)
        met.push_back({query_terms(trail.query), reading});
    }
  }
  return met;
}

}  // namespace

std::vector<Event> vote_on(Database& db, const Url& url, const std::string& query, int vote, Instant now,
                           const Random& random) {
  const EventType type = std::array{EventType::downvote, EventType::unvote, EventType::upvote}.at(vote + 1);
  const std::vector<Met> met = searches_that_met(db, page_key(url));
  const Terms wanted = query.empty() && !met.empty() ? met.front().terms : query_terms(query);
  std::vector<Event> events;
  for (const auto& [terms, reading] : met) {
    // Earlier searches only have their votes replaced.
    if (terms == wanted && (events.empty() || reading.vote != 0))
      events.push_back(
          event_on(db, reading.visits.back(), events.empty() ? type : EventType::unvote, now, random));
  }
  if (!events.empty()) return events;
  if (query.empty() || vote == 0) {
    throw std::invalid_argument(vote == 0
                                    ? "you have not voted on that page"
                                    : "no search of yours led to that page; say what it is for with --query");
  }
  const std::string search = new_id(random);
  const std::string visit = new_id(random);
  return {{new_id(random), search, now, EventType::visit, 0, Arrival{}},
          {new_id(random), search, now, EventType::search, 0, Search{std::string(kMadeUpEngine), query}},
          {new_id(random), visit, now, EventType::visit, 0,
           Arrival{.url = url, .from = search, .how = How::link}},
          {new_id(random), visit, now, type}};
}

Event cut_session(Database& db, SearchId search, bool opens, Instant now, const Random& random) {
  if (searches_before(db, require_search(db, search), 1).empty() && !opens)
    throw std::invalid_argument("that is your first search, so there is no session before it");
  return event_on(db, search, opens ? EventType::split : EventType::join, now, random);
}

Event set_mission(Database& db, SearchId search, std::optional<SearchId> earlier, Instant now,
                  const Random& random) {
  SearchRow later = opener_of(db, search);
  SearchRow resumed = earlier ? opener_of(db, *earlier) : later;
  if (earlier && resumed.id == later.id) throw std::invalid_argument("those two searches are in one session");
  if (resumed.time > later.time) std::swap(resumed, later);
  if (later.time - resumed.time > kLongestBreak)
    throw std::invalid_argument("they are over 1,000 days apart");
  Event event = event_on(db, later.id, EventType::mission, now, random);
  event.amount = seconds_of(later.time - resumed.time);
  return event;
}

}  // namespace waymark
