#include "privacy/history.hpp"

#include "activity/sessions.hpp"
#include "activity/trail.hpp"

namespace waymark {
namespace {

void add_deleted(Database& db, const DeletedEntries& entries, const Url& url, Selection& selection) {
  const PageKey page = page_key(url);
  std::vector<VisitId> deleted;
  // An import that no browser is known to have written may be this one's. It is deleted with the entry, but a
  // recent visit in it does not show that the entry was too young to expire.
  const Instant young = entries.expired_before.value_or(Instant());
  bool any_old = false;
  bool surely_young = false;
  bool others = false;
  db.each<VisitId, Instant, std::optional<bool>>(
      "SELECT visits.id, time, iif(s.imported, b.name = ?1, s.name = ?1) FROM visits "
      "JOIN sources AS s ON s.id = source LEFT JOIN sources AS b ON b.id = s.browser WHERE page = ?2",
      [&](VisitId visit, Instant time, std::optional<bool> this_browser) {
        if (this_browser.value_or(true) && entries.span.has(time)) {
          deleted.push_back(visit);
          any_old |= time < young;
          surely_young |= time >= young && this_browser.has_value();
        } else {
          others = true;
        }
      },
      entries.browser, page);
  if (any_old && !surely_young) return;
  Span span = entries.span;
  if (deleted.empty()) span.since = std::max(span.since, young);
  selection.visits.insert(deleted.begin(), deleted.end());
  selection.tombstones.push_back(visits_tombstone(page, span));
  if (!others && (!deleted.empty() || span.since == Instant())) selection.subjects.add_page(url);
}

std::set<SearchId> set_hidden(Database& db, const std::set<VisitId>& visits, bool hidden) {
  for (const VisitId visit : visits) db.run("UPDATE visits SET hidden = ? WHERE id = ?", hidden, visit);
  std::set<SearchId> touched;
  const auto touch = [&](std::optional<SearchId> search) {
    if (search) touched.insert(*search);
  };
  for (const VisitId visit : visits) {
    touch(search_behind(db, visit));
    const auto time = db.value<Instant>("SELECT time FROM searches WHERE id = ?", visit);
    if (time && hidden) touch(beside_gap(db, visit, *time));
  }
  return touched;
}

}  // namespace

Selection select_deleted(Database& db, const DeletedEntries& entries) {
  Selection selection;
  for (const Url& url : entries.urls) add_deleted(db, entries, url, selection);
  return selection;
}

std::set<SearchId> hide_history(Database& db, const std::string& browser, Instant cleared) {
  const std::int64_t source = db.count(
      "INSERT INTO sources (name, imported, cleared) VALUES (?1, 0, ?2) ON CONFLICT (name, imported) "
      "DO UPDATE SET cleared = max(coalesce(cleared, 0), ?2) RETURNING id",
      browser, cleared);
  std::set<VisitId> visits;
  db.each<VisitId>(
      "SELECT id FROM visits WHERE NOT hidden AND time <= ?2 AND source IN (SELECT id FROM sources WHERE ?1 "
      "IN (id, browser))",
      [&](VisitId visit) { visits.insert(visit); }, source, cleared);
  return set_hidden(db, visits, true);
}

std::set<SearchId> show_history(Database& db, const std::string& browser) {
  db.run("UPDATE sources SET cleared = NULL WHERE ? IN ('', name)", browser);
  return set_hidden(db, select_hidden(db, browser).visits, false);
}

Selection select_hidden(Database& db, const std::string& browser) {
  Selection selection;
  db.each<VisitId>(
      "SELECT id FROM visits WHERE hidden AND source IN (SELECT s.id FROM sources AS s "
      "JOIN sources AS b ON b.id = coalesce(s.browser, s.id) WHERE ? IN ('', b.name))",
      [&](VisitId visit) { selection.visits.insert(visit); }, browser);
  return selection;
}

std::vector<HiddenHistory> hidden_histories(Database& db) {
  std::vector<HiddenHistory> histories;
  db.each<std::string, std::int64_t>(
      "SELECT b.name, count(*) FROM visits JOIN sources AS s ON s.id = source "
      "JOIN sources AS b ON b.id = coalesce(s.browser, s.id) WHERE hidden GROUP BY b.name",
      [&](std::string browser, std::int64_t visits) { histories.push_back({std::move(browser), visits}); });
  return histories;
}

}  // namespace waymark
