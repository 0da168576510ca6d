#include "trust/habits.hpp"

#include <algorithm>

#include "activity/evidence.hpp"
#include "text/query.hpp"

namespace waymark {
namespace {

void count_open(std::span<double> counts, std::int64_t open) {
  if (open > 1) counts[std::min<std::size_t>(open - 2, counts.size() - 1)] += 1;
}

void add_habits(Database& db, const Trail& trail, Habits& habits) {
  const QueryStyle style = query_style(trail.query);
  habits.searches += 1;
  habits.phrases += style.phrase ? 1 : 0;
  habits.operators += style.operators ? 1 : 0;
  for (const Reading& reading : trail.readings) {
    habits.pages += 1;
    habits.hours += reading.seconds.value_or(0) / 3600;
    habits.finds += reading.has(EventType::find) ? 1 : 0;
    count_open(habits.windows, reading.windows);
    count_open(habits.tabs, reading.tabs);
  }
  if (const std::vector<std::int64_t> places = opened_places(db, trail); !places.empty()) {
    const std::int64_t passed = std::ranges::max(places);
    habits.results_passed += static_cast<double>(passed);
    habits.results_skipped += static_cast<double>(passed - std::ssize(places));
  }
}

}  // namespace

Habits read_habits(Database& db, std::span<const SearchId> searches) {
  Habits habits;
  for (const SearchId search : searches) add_habits(db, read_trail(db, search), habits);
  return habits;
}

OwnExpertise read_own_expertise(Database& db) {
  OwnExpertise own;
  bool opened = false;  // In the session so far.
  bool served = false;
  for (const auto& [search] :
       db.rows<SearchId>("SELECT id FROM (SELECT id, time FROM shown_searches ORDER BY time "
                         "DESC, id DESC LIMIT ?) ORDER BY time, id",
                         kExpertiseSearches)) {
    const Trail trail = read_trail(db, search);
    add_habits(db, trail, own.habits);
    opened |= !trail.readings.empty();
    for (const Verdict& verdict : judge(trail)) served |= verdict.weight >= kServedWeight;
    if (!trail.ends_session) continue;
    ++own.sessions;
    if (opened) (served ? own.outcomes.successes : own.outcomes.failures) += 1;
    opened = served = false;
  }
  return own;
}

}  // namespace waymark
