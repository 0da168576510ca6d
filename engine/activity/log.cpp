#include "activity/log.hpp"

#include "activity/sessions.hpp"
#include "activity/trail.hpp"
#include "pages/texts.hpp"

namespace waymark {
namespace {

class Logger {
 public:
  Logger(Database& db, const RecordingRules& rules, const Source& source)
      : db_(db), rules_(rules), imported_(source.imported) {
    db.run("INSERT OR IGNORE INTO sources (name, imported) VALUES (?, ?)", source.name, source.imported);
    source_ =
        db.count("SELECT id FROM sources WHERE name = ? AND imported = ?", source.name, source.imported);
  }

  Logged run(std::span<const Event> events) && {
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
    std::optional<VisitId> visit = find_visit(event.visit);
    if (const auto* arrival = std::get_if<Arrival>(&event.detail)) {
      if (visit) return Fate::repeated;
      if (arrival->url && rules_.blocks(arrival->url->host)) return Fate::dropped;
      visit = add_visit(event, *arrival);
    } else if (!visit || on_blocked_site(*visit)) {
      return Fate::dropped;
    }
    db_.run("INSERT INTO events (uid, visit, time, type, amount) VALUES (?, ?, ?, ?, ?)", event.id, *visit,
            event.time, name_of(event.type), event.amount);
    if (const auto* title = std::get_if<Title>(&event.detail)) {
      db_.run("UPDATE visits SET title = ? WHERE id = ?", title->text, *visit);
    } else if (const auto* text = std::get_if<PackedText>(&event.detail)) {
      add_text(*visit, event.time, *text);
    } else if (const auto* search = std::get_if<Search>(&event.detail)) {
      add_search(*visit, *search);
    }
    visits_.insert(*visit);
    return Fate::stored;
  }

  std::optional<VisitId> find_visit(const std::string& uid) {
    return db_.value<VisitId>("SELECT id FROM visits WHERE uid = ?", uid);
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
    const std::string via = arrival.via && !rules_.blocks(arrival.via->host) ? arrival.via->text() : "";
    db_.run(
        "INSERT INTO visits (uid, source, time, url, page, via, title, parent, how, tab, window, tabs, "
        "windows) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        event.visit, source_, event.time, url,
        arrival.url ? std::optional(page_key(*arrival.url)) : std::nullopt, via, arrival.title,
        find_visit(arrival.from), name_of(arrival.how), arrival.tab, arrival.window, arrival.tabs,
        arrival.windows);
    return VisitId{db_.last_inserted()};
  }

  void add_text(VisitId visit, Instant time, const PackedText& text) {
    if (std::optional<Url> url = url_of(visit))
      keep_text(db_, {*std::move(url), "", text, Origin::browser, time, visit});
  }

  void add_search(VisitId visit, const Search& search) {
    // Until now this visit may have passed for a page of an earlier search.
    if (const std::optional<SearchId> earlier = search_behind(db_, visit)) logged_.touched.insert(*earlier);
    db_.run(
        "INSERT INTO searches (id, time, engine, query, opens_session) SELECT id, time, ?, ?, 1 FROM visits "
        "WHERE id = ? ON CONFLICT (id) DO UPDATE SET query = excluded.query",
        search.engine, search.query, visit);
    db_.run("DELETE FROM results WHERE search = ?", visit);
    for (const ShownResult& result : search.results) {
      if (rules_.blocks(result.url.host)) continue;
      db_.run("INSERT INTO results (search, place, rank, url, title, snippet) VALUES (?, ?, ?, ?, ?, ?)",
              visit, result.place, result.rank, result.url.text(), result.title, result.snippet);
    }
    if (const std::optional<SearchId> previous = place_in_session(db_, visit))
      logged_.touched.insert(*previous);
  }

  Database& db_;
  const RecordingRules& rules_;
  bool imported_;
  std::int64_t source_ = 0;
  std::set<VisitId> visits_;
  Logged logged_;
};

}  // namespace

Logged log_events(Database& db, const RecordingRules& rules, const Source& source,
                  std::span<const Event> events) {
  return Logger(db, rules, source).run(events);
}

}  // namespace waymark
