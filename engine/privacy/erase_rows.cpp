#include "activity/log.hpp"
#include "activity/sessions.hpp"
#include "activity/trail.hpp"
#include "privacy/erasure.hpp"
#include "privacy/ledger.hpp"

namespace waymark {
namespace {

// What the selection's own tombstones miss gets one for its moment, wide enough for a history file's version
// of the same visit.
void leave_tombstones(Database& db, const Selection& selection, const Erasure& erasure, Instant now) {
  Tombstones tombstones(db);
  for (const Tombstone& tombstone : selection.tombstones) tombstones.add(tombstone);
  if (!selection.for_good) return;
  const auto around = [&](Instant time) {
    return Span{std::max(time - kSameVisit, Instant()), std::clamp(now, time, time + kSameVisit) + Millis(1)};
  };
  const auto bury = [&](std::string_view address, std::optional<Instant> time) {
    const std::optional<Url> url = parse_url(address);
    if (url && !tombstones.cover_url(*url, time))
      tombstones.add(visits_tombstone(page_key(*url), around(time.value_or(Instant()))));
  };
  for (const VisitId visit : erasure.visits)
    db.each<std::string_view, Instant>("SELECT url, time FROM visits WHERE id = ?", bury, visit);
  for (const PageKey page : erasure.texts)
    db.each<std::string_view, std::optional<Instant>>("SELECT url, time FROM texts WHERE page = ?", bury,
                                                      page);
  for (const auto& [search, time] : erasure.searches) {
    const auto query = db.value<std::string>(
        "SELECT query FROM searches JOIN visits USING (id) WHERE id = ? AND url = ''", search);
    if (query && !tombstones.cover_time(time) && !tombstones.cover_query(*query, time))
      tombstones.add(query_tombstone(query_key(*query), around(time)));
  }
}

void withdraw_marks(Database& db, SearchId search, std::vector<WithdrawnMark>& withdrawn) {
  db.each<std::int64_t, PageKey>(
      "SELECT id, page FROM own_marks WHERE search = ?",
      [&](std::int64_t row, PageKey page) { withdrawn.push_back({row, page}); }, search);
  // The index may hold the query with an earlier state of a page that has no mark now.
  for (const Reading& reading : read_trail(db, search).readings)
    db.run("INSERT OR IGNORE INTO stale_pages VALUES (?)", reading.page);
}

}  // namespace

std::set<SearchId> erase_rows(Database& db, const Selection& selection, const Erasure& erasure, Instant now,
                              std::vector<WithdrawnMark>& withdrawn) {
  leave_tombstones(db, selection, erasure, now);
  for (const auto& [search, time] : erasure.searches) withdraw_marks(db, search, withdrawn);
  const auto for_each = [&](Sql sql, const auto& keys) {
    for (const auto key : keys) db.run(sql, key);
  };
  for_each(
      "UPDATE visits SET title = '' WHERE id = (SELECT visit FROM events WHERE id = ? AND type = 'title')",
      erasure.events);
  for_each("DELETE FROM events WHERE id = ?", erasure.events);
  for_each("DELETE FROM results WHERE rowid = ?", erasure.results);
  for_each("DELETE FROM texts WHERE page = ?", erasure.texts);
  for (const auto& [search, time] : erasure.searches)
    db.run("DELETE FROM practice WHERE ? BETWEEN started AND ended", time);
  for_each("DELETE FROM bookmarks WHERE page = ?", erasure.bookmarks);
  for_each("DELETE FROM fetches WHERE page = ?", erasure.unvisited);
  for_each("DELETE FROM outbox WHERE rowid = ?", erasure.outbox);
  // The latest first, which spares their children an update.
  for_each("DELETE FROM visits WHERE id = ?", std::vector(erasure.visits.rbegin(), erasure.visits.rend()));
  // Another search may stand for the same mark, which is not to leave again by itself.
  if (selection.for_good) {
    for (const std::int64_t row : erasure.ledger) {
      for (const auto& [pool, page] :
           db.rows<PoolId, PageKey>("SELECT pool, page FROM ledger WHERE id = ?", row))
        hold_back(db, pool, page);
    }
  }
  for_each("DELETE FROM held_back WHERE page = ?", erasure.unvisited);
  for_each(
      "UPDATE ledger SET search = NULL, time = NULL, page = NULL, query = NULL, url = NULL, title = NULL, "
      "weight = NULL WHERE id = ?",
      erasure.ledger);
  for (const auto& [pool, marks] : erasure.shared) note_retracted(db, pool, marks);
  for_each("UPDATE visits SET via = '' WHERE id = ?", erasure.vias);

  std::set<SearchId> touched = erasure.touched;
  for (const auto& [search, time] : erasure.searches) {
    if (const std::optional<SearchId> previous = beside_gap(db, search, time)) touched.insert(*previous);
  }
  return touched;
}

}  // namespace waymark
