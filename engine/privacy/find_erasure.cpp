#include "activity/trail.hpp"
#include "privacy/erasure.hpp"

namespace waymark {
namespace {

class Finder {
 public:
  Finder(Database& db, const Selection& selection)
      : db_(db), selection_(selection), subjects_(selection.subjects) {}

  Erasure run() && {
    find_visits();
    for (const VisitId visit : found_.visits) note_visit(visit);
    if (!subjects_.empty()) find_mentions();
    find_events();
    find_pages();
    find_bookmarks();
    find_credits();
    find_marks();
    find_sent_marks();
    find_stray_marks();
    found_.counts.searches = found_.searches.size();
    found_.counts.bookmarks = found_.bookmarks.size();
    return std::move(found_);
  }

 private:
  bool goes(VisitId visit) const { return found_.visits.contains(visit); }

  void touch(VisitId visit) {
    if (const std::optional<SearchId> search = search_behind(db_, visit)) found_.touched.insert(*search);
  }

  // A redirect's URL may hold the page that it led to, and the query that it came from.
  void find_visits() {
    std::vector<VisitId> queue(selection_.visits.begin(), selection_.visits.end());
    while (!queue.empty()) {
      const VisitId visit = queue.back();
      queue.pop_back();
      if (!found_.visits.insert(visit).second) continue;
      const auto parent = db_.value<VisitId>(
          "SELECT parent FROM visits WHERE id = ? AND how = 'redirect' AND parent IS NOT NULL", visit);
      if (parent && std::ranges::count(redirects_from(db_, *parent), visit) != 0) queue.push_back(*parent);
      const auto time = db_.value<Instant>("SELECT time FROM searches WHERE id = ?", visit);
      if (!time) continue;
      found_.searches.emplace(visit, *time);
      for (const auto& [child, has_via] :
           db_.rows<VisitId, bool>("SELECT id, via != '' FROM visits WHERE parent = ?", visit)) {
        if (has_via) found_.vias.insert(child);
        if (!redirects_from(db_, child).empty()) queue.push_back(child);
      }
    }
  }

  void note_visit(VisitId visit) {
    const auto row = db_.row<PageKey, std::string>(
        "SELECT page, via FROM visits WHERE id = ? AND page IS NOT NULL", visit);
    if (!row) return;
    const auto& [page, via] = *row;
    ++found_.counts.visits;
    ++visits_lost_[page];
    if (const auto text = db_.value<PageKey>("SELECT page FROM texts WHERE visit = ?", visit))
      found_.texts.insert(*text);
    const std::optional<SearchId> search = search_behind(db_, visit);
    if (search == visit) result_pages_.insert(page);
    if (!search || goes(*search)) return;
    found_.touched.insert(*search);
    readings_.emplace(*search, page);
    if (const std::optional<Url> alias = parse_url(via)) readings_.emplace(*search, page_key(*alias));
  }

  void find_mentions() {
    db_.each<VisitId, std::string_view>("SELECT id, via FROM visits WHERE via != ''",
                                        [&](VisitId visit, std::string_view via) {
                                          if (goes(visit) || !subjects_.has_url(via)) return;
                                          found_.vias.insert(visit);
                                          touch(visit);
                                        });
    db_.each<std::int64_t, SearchId, std::string_view>(
        "SELECT rowid, search, url FROM results",
        [&](std::int64_t row, SearchId search, std::string_view url) {
          if (goes(search) || !subjects_.has_url(url)) return;
          found_.results.push_back(row);
          found_.touched.insert(search);
        });
    db_.each<PageKey, std::string_view>("SELECT page, url FROM texts",
                                        [&](PageKey page, std::string_view url) {
                                          if (subjects_.has_url(url)) found_.texts.insert(page);
                                        });
  }

  // An event comes after its visit, so only a period with a start can have those of a visit that stays.
  void find_events() {
    if (selection_.period.since == Instant()) return;
    db_.each<std::int64_t, VisitId>(
        "SELECT id, visit FROM events WHERE time >= ? AND time < ?",
        [&](std::int64_t event, VisitId visit) {
          if (goes(visit)) return;
          found_.events.push_back(event);
          touch(visit);
        },
        selection_.period.since, selection_.period.until);
  }

  void find_pages() {
    for (const Span& span : {selection_.period, Span{Instant(), selection_.texts_before}}) {
      db_.each<PageKey>(
          "SELECT page FROM texts WHERE time >= ? AND time < ?",
          [&](PageKey page) { found_.texts.insert(page); }, span.since, span.until);
    }
    for (const auto& [page, lost] : visits_lost_) {
      if (db_.count("SELECT count(*) FROM visits WHERE page = ?", page) != lost) continue;
      found_.unvisited.insert(page);
      // An imported text stands on its own, and expires by its own time.
      if (db_.count("SELECT 1 FROM texts WHERE page = ? AND (? OR origin != 'import')", page,
                    selection_.for_good) != 0)
        found_.texts.insert(page);
      if (!found_.texts.contains(page) && !result_pages_.contains(page)) ++found_.counts.pages;
    }
    found_.counts.pages += found_.texts.size();
  }

  void find_bookmarks() {
    if (!selection_.bookmarks) return;
    db_.each<PageKey, Instant, std::string_view>("SELECT page, time, url FROM bookmarks",
                                                 [&](PageKey page, Instant time, std::string_view url) {
                                                   if (selection_.period.has(time) || subjects_.has_url(url))
                                                     found_.bookmarks.push_back(page);
                                                 });
  }

  void retract(PoolId pool, const RecordKey& key) {
    found_.shared[pool].push_back(key);
    ++found_.counts.retracted;
  }

  // A mark under typed keywords has no search, and is of the moment when it was typed.
  // An earlier query's credit for a page goes with the visit that earned it.
  void find_credits() {
    db_.each<SearchId, PageKey, SearchId>(
        "SELECT search, page, found_by FROM own_marks WHERE found_by IS NOT NULL",
        [&](SearchId search, PageKey page, SearchId finder) {
          if (!goes(finder) && !readings_.contains({finder, page})) return;
          readings_.emplace(search, page);
          if (!goes(search)) found_.touched.insert(search);
        });
  }

  bool takes_mark(SearchId search, Instant time, PageKey page, std::string_view query,
                  std::string_view url) const {
    return goes(search) || readings_.contains({search, page}) || subjects_.has_url(url) ||
           subjects_.has_query(query) || (search == SearchId{} && selection_.period.has(time));
  }

  void find_sent_marks() {
    db_.each<std::int64_t, PoolId, SearchId, Instant, PageKey, std::string_view, std::string_view,
             std::optional<RecordKey>>(
        "SELECT id, pool, search, time, page, query, url, "
        "(SELECT key FROM records WHERE pool = ledger.pool AND key = record) FROM ledger WHERE url IS NOT "
        "NULL",
        [&](std::int64_t row, PoolId pool, SearchId search, Instant time, PageKey page,
            std::string_view query, std::string_view url, const std::optional<RecordKey>& record) {
          if (!takes_mark(search, time, page, query, url)) return;
          found_.ledger.push_back(row);
          if (record) retract(pool, *record);
        });
  }

  void find_marks() {
    std::set<PageKey> proposed;
    db_.each<std::int64_t, SearchId, Instant, PageKey, std::string_view, std::string_view, std::string_view,
             bool>(
        "SELECT rowid, search, time, page, query, public_query, url, state = 'waiting' FROM outbox",
        [&](std::int64_t row, SearchId search, Instant time, PageKey page, std::string_view query,
            std::string_view cut, std::string_view url, bool waits) {
          if (!takes_mark(search, time, page, query, url) && (cut.empty() || !subjects_.has_query(cut)))
            return;
          marked_.emplace(page, day_of(time));
          found_.outbox.push_back(row);
          if (waits) proposed.insert(page);
        });
    for (const auto& [search, time] : found_.searches) {
      for (const auto& [page] : db_.rows<PageKey>("SELECT page FROM own_marks WHERE search = ?", search))
        marked_.emplace(page, day_of(time));
    }
    // A waiting entry may have stood for other searches too.
    for (const PageKey page : proposed) {
      db_.each<SearchId>(
          "SELECT search FROM own_marks WHERE page = ?",
          [&](SearchId search) {
            if (!goes(search)) found_.touched.insert(search);
          },
          page);
    }
  }

  // A profile restored from a backup gets its later marks back from the pool, without their searches. So it
  // does those of the member's other device, which did not happen in this one's period. Their queries may
  // be cut, so this device's are also known by the page and day of a mark that goes.
  void find_stray_marks() {
    const Span days{day_of(selection_.period.since), day_of(selection_.period.until)};
    db_.each<PoolId, PoolKey, std::string_view, bool>(
        "SELECT pool, pools.key, bytes, here FROM shared_marks CROSS JOIN records USING (id) "
        "JOIN pools ON pools.id = pool WHERE NOT EXISTS "
        "(SELECT 1 FROM ledger WHERE pool = records.pool AND record = records.key AND sent IS NOT NULL)",
        [&](PoolId pool, const PoolKey& key, std::string_view bytes, bool here) {
          const Record record = reread_record(key, bytes).value_or(Record());
          const Mark* mark = std::get_if<Mark>(&record.content);
          if (mark == nullptr) return;
          const Day day = record.by.day;
          if ((here && (days.has(day) || marked_.contains({page_key(mark->url), day}))) ||
              subjects_.has_url(mark->url.text()) || subjects_.has_query(mark->query))
            retract(pool, record.key);
        });
  }

  Database& db_;
  const Selection& selection_;
  const Subjects& subjects_;
  Erasure found_;
  std::map<PageKey, std::int64_t> visits_lost_;
  std::set<PageKey> result_pages_;
  std::set<std::pair<PageKey, Day>> marked_;         // Of the marks that go.
  std::set<std::pair<SearchId, PageKey>> readings_;  // What the searches that stay lose of their trails.
};

}  // namespace

Erasure find_erasure(Database& db, const Selection& selection) { return Finder(db, selection).run(); }

}  // namespace waymark
