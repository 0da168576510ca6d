#include "privacy/selection.hpp"

#include "activity/trail.hpp"

namespace waymark {
namespace {

Instant just_after(Instant time) { return time + Millis(1); }

// `sql` selects visits, each with a URL.
std::vector<VisitId> naming(Database& db, Sql sql, const Subjects& subjects) {
  std::vector<VisitId> visits;
  db.each<VisitId, std::string_view>(sql, [&](VisitId visit, std::string_view url) {
    if (subjects.has_url(url)) visits.push_back(visit);
  });
  return visits;
}

void add_visits_to_subjects(Database& db, Selection& selection) {
  for (const VisitId visit : naming(db, "SELECT id, url FROM visits", selection.subjects))
    selection.visits.insert(visit);
}

}  // namespace

std::vector<VisitId> redirects_from(Database& db, VisitId visit) {
  std::vector<VisitId> visits;
  db.each<VisitId>(
      "SELECT next.id FROM visits AS v JOIN visits AS next ON next.parent = v.id WHERE v.id = ? "
      "AND next.how = 'redirect' AND next.time - v.time <= ? AND v.id NOT IN (SELECT id FROM searches)",
      [&](VisitId next) { visits.push_back(next); }, visit, kMaxRedirectDelay.count());
  return visits;
}

Selection select_page(Database& db, const Url& url, Instant now) {
  Selection selection{.bookmarks = true, .tombstones = {page_tombstone(page_key(url), just_after(now))}};
  selection.subjects.add_page(url);
  // A page is also known by the link that redirected to it.
  std::vector<VisitId> visits = naming(db, "SELECT id, via FROM visits WHERE via != ''", selection.subjects);
  db.each<VisitId>(
      "SELECT id FROM visits WHERE page = ?", [&](VisitId visit) { visits.push_back(visit); }, page_key(url));
  while (!visits.empty()) {
    const VisitId visit = visits.back();
    visits.pop_back();
    if (selection.visits.insert(visit).second)
      std::ranges::copy(redirects_from(db, visit), std::back_inserter(visits));
  }
  return selection;
}

Selection select_site(Database& db, const std::string& site, Instant now) {
  Selection selection{.bookmarks = true, .tombstones = {site_tombstone(site, just_after(now))}};
  selection.subjects.set_site(site);
  add_visits_to_subjects(db, selection);
  return selection;
}

Selection select_query(Database& db, std::string_view query, Instant now) {
  Selection selection{.bookmarks = true,
                      .tombstones = {query_tombstone(query_key(query), {Instant(), just_after(now)})}};
  selection.subjects.set_query(query_key(query));
  add_visits_to_subjects(db, selection);
  db.each<SearchId, std::string_view>("SELECT id, query FROM searches",
                                      [&](SearchId search, std::string_view typed) {
                                        if (selection.subjects.has_query(typed))
                                          selection.visits.insert(search);
                                      });
  return selection;
}

Selection select_since(Database& db, Instant since, Instant now) {
  Selection selection{.period = {since, kEndOfTime}, .bookmarks = true};
  if (since <= now) selection.tombstones.push_back({.span = {std::max(since, Instant()), just_after(now)}});
  db.each<VisitId>(
      "SELECT id FROM visits WHERE time >= ?1 UNION ALL SELECT visit FROM events WHERE type = 'search' AND "
      "time >= ?1",
      [&](VisitId visit) { selection.visits.insert(visit); }, since);
  return selection;
}

}  // namespace waymark
