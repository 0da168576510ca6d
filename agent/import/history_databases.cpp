// Each browser's history as one query, whose columns are those of a HistoryEntry.
#include <fmt/format.h>

#include "import/database_copy.hpp"
#include "import/fields.hpp"
#include "import/formats.hpp"
#include "import/history.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

struct Visits {
  const char* family;
  const char* table;
  std::string query;  // Its fifth column is the name of a How, or "return", "frame" or "failed".
};

// The transitions are those of ui/base/page_transition_types.h. The first link to an intranet's host is noted
// as typed, though not in the address bar. An address that redirects gets the title of its target, which may
// be on a blocked site.
Visits chromium_visits(DatabaseCopy& db) {
  return {"Chromium", "visits",
          fmt::format(
              R"(
    SELECT v.id, visit_time / 1000 - {epoch}, u.url,
      iif(v.id IN (SELECT from_visit FROM visits WHERE transition & 0xC0000000), '', u.title),
      CASE WHEN transition & 0xFF IN (3, 4) THEN 'frame'
           WHEN transition & 0x11000000 = 0x11000000 THEN 'return'
           WHEN transition & 0xC0000000 THEN 'redirect'
           WHEN transition & 0xFF = 8 THEN 'return'
           WHEN transition & 0xFF = 0 OR (transition & 0x0A0000FF = 1 AND (from_visit OR {opener}))
             THEN iif(NOT from_visit AND {opener}, 'new_tab', 'link')
           WHEN transition & 0xFF = 7 THEN 'form'
           WHEN transition & 0xFF IN (1, 5, 9) THEN 'typed' END,
      coalesce(nullif(from_visit, 0), {opener}), {duration} / 1000, term
    FROM visits AS v LEFT JOIN urls AS u ON u.id = v.url LEFT JOIN ({terms}) ON url_id = u.id ORDER BY v.id)",
              fmt::arg("epoch", kMillisFrom1601To1970),
              fmt::arg("opener", db.has_column("visits", "opener_visit") ? "opener_visit" : "0"),
              fmt::arg("duration", db.has_column("visits", "visit_duration") ? "visit_duration" : "0"),
              fmt::arg("terms", db.has_column("keyword_search_terms", "term")
                                    ? "SELECT url_id, min(term) AS term FROM keyword_search_terms GROUP BY 1"
                                    : "SELECT 0 AS url_id, '' AS term"))};
}

// On Android, Firefox counts milliseconds.
int firefox_ticks(DatabaseCopy& db) { return db.has_column("moz_historyvisits", "is_local") ? 1 : 1000; }

// The types are those of nsINavHistoryService. Firefox times a page apart from its visits, from when it has
// loaded.
Visits firefox_visits(DatabaseCopy& db) {
  const std::string time = fmt::format("visit_date / {}", firefox_ticks(db));
  const std::string stay = fmt::format(
      "(SELECT total_view_time FROM moz_places_metadata AS m WHERE m.place_id = v.place_id "
      "AND created_at BETWEEN {0} - 1000 AND {0} + 10000 ORDER BY created_at LIMIT 1)",
      time);
  return {"Firefox", "moz_historyvisits",
          fmt::format(R"(
    SELECT v.id, {}, url, title,
      CASE WHEN visit_type IN (4, 8) THEN 'frame'
           WHEN visit_type IN (5, 6) THEN 'redirect'
           WHEN visit_type IN (1, 7) THEN 'link'
           WHEN visit_type = 9 THEN 'return'
           WHEN visit_type = 2 THEN 'typed' END,
      from_visit, {}, ''
    FROM moz_historyvisits AS v LEFT JOIN moz_places AS p ON p.id = v.place_id ORDER BY v.id)",
                      time, db.has_column("moz_places_metadata", "total_view_time") ? stay : "0")};
}

// Safari counts seconds from 2001, and notes no link but a redirect.
Visits safari_visits(DatabaseCopy& db) {
  return {
      "Safari", "history_visits",
      fmt::format(R"(
    SELECT v.id, (visit_time + 978307200) * 1000, url, iif({1} IS NULL, title, ''),
      CASE WHEN NOT {2} THEN 'failed' WHEN {0} THEN 'redirect' ELSE 'link' END, {0}, 0, ''
    FROM history_visits AS v LEFT JOIN history_items AS i ON i.id = history_item ORDER BY visit_time, v.id)",
                  db.has_column("history_visits", "redirect_source") ? "redirect_source" : "NULL",
                  db.has_column("history_visits", "redirect_destination") ? "redirect_destination" : "NULL",
                  db.has_column("history_visits", "load_successful") ? "load_successful" : "1")};
}

void import_visits(DatabaseCopy& db, const Visits& visits, Importer& importer) {
  using Text = std::string_view;
  const std::size_t all = db.count(fmt::format("SELECT count(*) FROM {}", visits.table));
  std::size_t done = 0;
  // Each file is a source of its own, so that clearing one browser's history leaves another's alone.
  History history(
      importer, fmt::format("{} history {}", visits.family, to_hex(view(digest<4>(db.original().native())))));
  db.each(visits.query, [&](const Statement& row) {
    HistoryEntry entry;
    Text kind;
    std::tie(entry.row, entry.millis, entry.url, entry.title, kind, entry.from, entry.stay_millis,
             entry.terms) =
        row.columns<std::int64_t, std::int64_t, Text, Text, Text, std::int64_t, double, Text>();
    entry.how = named<How>(kHowNames, kind).value_or(How::other);
    entry.returned = kind == "return";
    importer.reached(++done, all);
    importer.attempt({"visit", entry.row}, [&] {
      if (kind == "frame") throw std::invalid_argument("it was a frame inside another page");
      if (kind == "failed") throw std::invalid_argument("the page did not load");
      history.add(entry);
    });
  });
  history.finish();
}

// A tag is a folder under a root of its own, with a second bookmark in it.
void import_firefox_bookmarks(DatabaseCopy& db, Importer& importer) {
  using Text = std::string_view;
  const std::string query = fmt::format(R"(
    WITH RECURSIVE
      folders (id, path) AS (
        SELECT id, '' FROM moz_bookmarks WHERE guid = 'root________'
        UNION ALL
        SELECT b.id, path || iif(path = '', '', ' / ') || coalesce(title, '')
        FROM moz_bookmarks AS b JOIN folders AS f ON b.parent = f.id WHERE type = 2 AND guid != 'root________'),
      tags AS (
        SELECT id, title FROM moz_bookmarks
        WHERE parent IN (SELECT id FROM moz_bookmarks WHERE guid = 'tags________')),
      tagged AS (
        SELECT fk, group_concat(t.title) AS names FROM moz_bookmarks JOIN tags AS t ON parent = t.id GROUP BY fk)
    SELECT b.id, url, dateAdded / {}, b.title, path, names
    FROM moz_bookmarks AS b LEFT JOIN moz_places AS p ON p.id = b.fk LEFT JOIN folders AS f ON f.id = b.parent
      LEFT JOIN tagged USING (fk)
    WHERE type = 1 AND b.parent NOT IN (SELECT id FROM tags) ORDER BY b.id)",
                                        firefox_ticks(db));
  db.each(query, [&](const Statement& row) {
    importer.attempt({"bookmark", std::get<0>(row.columns<std::int64_t>())}, [&] {
      const auto [id, url, added, title, folder, tags] =
          row.columns<std::int64_t, Text, std::int64_t, Text, Text, Text>();
      importer.add(Bookmark{web_url(url), plausible_time(added), clean_text(title), clean_text(folder),
                            clean_text(tags)});
    });
  });
}

}  // namespace

bool import_history_database(DatabaseCopy& database, Importer& importer) {
  if (database.has_column("visits", "transition")) {
    import_visits(database, chromium_visits(database), importer);
  } else if (database.has_column("history_visits", "history_item")) {
    import_visits(database, safari_visits(database), importer);
  } else if (database.has_column("moz_historyvisits", "place_id")) {
    import_visits(database, firefox_visits(database), importer);
    if (database.has_column("moz_bookmarks", "guid")) import_firefox_bookmarks(database, importer);
  } else {
    return false;
  }
  return true;
}

}  // namespace waymark
