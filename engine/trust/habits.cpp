#include "trust/habits.hpp"

#include <algorithm>

#include "text/query.hpp"

namespace waymark {
namespace {

void count_open(std::span<double> counts, std::int64_t open) {
  if (open > 1) counts[std::min<std::size_t>(open - 2, counts.size() - 1)] += 1;
}

}  // namespace

void add_habits(const Trail& trail, Habits& habits) {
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
  std::int64_t passed = 0;
  for (const Reading& reading : trail.readings) passed = std::max(passed, reading.place);
  habits.results_passed += static_cast<double>(passed);
  habits.results_skipped +=
      static_cast<double>(passed - std::ranges::count_if(trail.readings, [](const Reading& reading) {
                            return reading.place != 0;
                          }));
}

Habits read_habits(Database& db, std::span<const SearchId> searches) {
  Habits habits;
  for (const SearchId search : searches) add_habits(read_trail(db, search), habits);
  return habits;
}

}  // namespace waymark
