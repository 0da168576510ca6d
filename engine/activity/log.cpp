#include "activity/log.hpp"

#include "activity/trail.hpp"
#include "pages/texts.hpp"
#include "privacy/tombstones.hpp"

namespace waymark {
namespace {

class Logger {
 public:
  Logger(Database& db, const RecordingRules& rules, const Source& source)
      : db_(db), rules_(rules), tombstones_(db), imported_(source.imported) {
    db.run("INSERT OR IGNORE INTO sources (name, imported) VALUES (?, ?)", source.name, source.imported);
    source_ =
        db.count("SELECT id FROM sources WHERE name = ? AND imported = ?", source.name, source.imported);
    may_have_twins_ = imported_ && db.count("SELECT 1 FROM sources WHERE NOT imported LIMIT 1") != 0;
    cleared_ = db.value<Instant>("SELECT cleared FROM sources WHERE id = ? AND cleared IS NOT NULL", source_);
  }

  Logged run(std::span<const Event> events) && {
    // A result page comes before its search, and its title holds the query too.
    for (const Event& event : events) {
      const auto* search = std::get_if<Search>(&event.detail);
      if (search != nullptr && tombstones_.cover_query(search->query, event.time))
        forgotten_.insert(event.visit);
    }
    for (const Event& event : events) logged_.fates.push_back(log(event));
    for (const VisitId visit : visits_) {
      if (const std::optional<SearchId> search = search_behind(db_, visit)) logged_.touched.insert(*search);
    }
    return std::move(logged_);
  }

 private:
  Fate log(const Event& event) {
    if (db_.count("SELECT 1 FROM events WHERE uid = ?", event.id) != 0) return Fate::repeated;
    if (!imported_ && rules_.paused_at(event.time)) return Fate::dropped;
    if (forgotten_.contains(event.visit) || tombstones_.cover_time(event.time)) return Fate::dropped;
    std::optional<VisitId> visit = find_visit(event.visit);
    if (twins_.contains(event.visit)) return Fate::repeated;
    if (const auto* arrival = std::get_if<Arrival>(&event.detail)) {
      if (visit) return Fate::repeated;
      if (event.time < rules_.horizon().visits || (arrival->url && !may_keep(*arrival->url, event.time)))
        return Fate::dropped;
      if (may_have_twins_ && arrival->url && add_twin(event, *arrival->url)) return Fate::repeated;
      visit = add_visit(event, *arrival);
    } else if (!visit || on_blocked_site(*visit)) {
      return Fate::dropped;
    }
    db_.run("INSERT OR FAIL INTO events (uid, visit, time, type, amount) VALUES (?, ?, ?, ?, ?)", event.id,
            *visit, event.time, name_of(event.type), event.amount);
    if (const auto* title = std::get_if<Title>(&event.detail)) {
      db_.run("UPDATE visits SET title = ? WHERE id = ?", title->text, *visit);
    } else if (const auto* text = std::get_if<PackedText>(&event.detail)) {
      add_text(*visit, event.time, *text);
    } else if (const auto* search = std::get_if<Search>(&event.detail)) {
      add_search(*visit, event.time, *search);
    }
    visits_.insert(*visit);
    return Fate::stored;
  }

  std::optional<VisitId> find_visit(const std::string& uid) {
    return db_.value<VisitId>("SELECT id FROM visits WHERE uid = ?", uid);
  }

  // An imported visit never extends a trail whose marks enter an outbox by themselves.
  std::optional<VisitId> find_parent(const std::string& uid) {
    if (uid.empty()) return std::nullopt;
    return db_.value<VisitId>(
        "SELECT id FROM visits WHERE uid = ? AND NOT (? AND EXISTS (SELECT 1 FROM pools WHERE joined <= "
        "time) "
        "AND NOT (SELECT imported FROM sources WHERE id = source))",
        uid, imported_);
  }

  // True if a browser recorded this imported visit itself.
  bool add_twin(const Event& event, const Url& url) {
    const std::optional<Twin> twin = find_twin(db_, page_key(url), event.time);
    if (!twin) return false;
    twins_.insert(event.visit);
    db_.run("UPDATE sources SET browser = ? WHERE id = ? AND browser IS NULL", twin->browser, source_);
    return true;
  }

  bool may_keep(const Url& url, Instant time) const {
    return !rules_.blocks(url.host) && !tombstones_.cover_url(url, time);
  }

  std::optional<Url> url_of(VisitId visit) {
    return parse_url(db_.value<std::string>("SELECT url FROM visits WHERE id = ?", visit).value_or(""));
  }

  // The site may have been blocked while the page was open.
  bool on_blocked_site(VisitId visit) {
    if (visits_.contains(visit)) return false;
    const std::optional<Url> url = url_of(visit);
    return url && rules_.blocks(url->host);
  }

  VisitId add_visit(const Event& event, const Arrival& arrival) {
    const std::string url = arrival.url ? arrival.url->text() : "";
    const std::string via = arrival.via && may_keep(*arrival.via, event.time) ? arrival.via->text() : "";
    const std::optional<VisitId> parent = find_parent(arrival.from);
    db_.run(
        "INSERT OR FAIL INTO visits (uid, source, time, url, page, via, title, parent, how, tab, window, "
        "tabs, "
        "windows, hidden) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        event.visit, source_, event.time, url,
        arrival.url ? std::optional(page_key(*arrival.url)) : std::nullopt, via, arrival.title, parent,
        name_of(arrival.how), arrival.tab, arrival.window, arrival.tabs, arrival.windows,
        cleared_ && event.time <= *cleared_);
    return VisitId{db_.last_inserted()};
  }

  void add_text(VisitId visit, Instant time, const PackedText& text) {
    if (std::optional<Url> url = url_of(visit); url && time >= rules_.horizon().texts && may_keep(*url, time))
      keep_text(db_, {*std::move(url), "", text, Origin::browser, time, visit});
  }

  void add_search(VisitId visit, Instant time, const Search& search) {
    // Until now this visit may have passed for a page of an earlier search.
    if (const std::optional<SearchId> earlier = search_behind(db_, visit)) logged_.touched.insert(*earlier);
    db_.run(
        "INSERT INTO searches (id, time, engine, query, opens_session, concealed) "
        "SELECT id, time, ?, ?, 1, hidden FROM visits "
        "WHERE id = ? ON CONFLICT (id) DO UPDATE SET query = excluded.query",
        search.engine, search.query, visit);
    db_.run("DELETE FROM results WHERE search = ?", visit);
    for (const ShownResult& result : search.results) {
      if (!may_keep(result.url, time)) continue;
      db_.run("INSERT INTO results (search, place, rank, url, title, snippet) VALUES (?, ?, ?, ?, ?, ?)",
              visit, result.place, result.rank, result.url.text(), result.title, result.snippet);
    }
  }

  Database& db_;
  const RecordingRules& rules_;
  const Tombstones tombstones_;
  bool imported_;
  bool may_have_twins_ = false;
  std::int64_t source_ = 0;
  std::optional<Instant> cleared_;
  std::set<std::string> forgotten_;  // The visits of forgotten searches.
  std::set<std::string> twins_;
  std::set<VisitId> visits_;
  Logged logged_;
};

}  // namespace

std::optional<Twin> find_twin(Database& db, PageKey page, Instant time, Millis age) {
  const auto row = db.row<std::int64_t, bool>(
      "SELECT source, time < ?2 FROM visits AS v CROSS JOIN sources ON sources.id = source "
      "WHERE page = ?1 AND time BETWEEN ?4 AND ?3 AND NOT imported AND (time >= ?2 OR EXISTS ("
      "SELECT 1 FROM events WHERE visit = v.id AND type = 'return' AND time BETWEEN ?2 AND ?3)) "
      "ORDER BY time DESC LIMIT 1",
      page, time - kSameVisit, time + kSameVisit, time - age);
  return row ? std::optional(std::make_from_tuple<Twin>(*row)) : std::nullopt;
}

Logged log_events(Database& db, const RecordingRules& rules, const Source& source,
                  std::span<const Event> events) {
  return Logger(db, rules, source).run(events);
}

}  // namespace waymark
