#include "pages/catalog.hpp"

#include <algorithm>
#include <cmath>

#include "activity/evidence.hpp"

namespace waymark {
namespace {

constexpr int kRecentVisits = 20;  // Those whose events count.
constexpr int kServedQueries = 8;

// How much of the doubt about a page each sign removes, at most.
constexpr double kBookmarked = 0.5;
constexpr double kUsed = 0.4;
constexpr double kRead = 0.4;
constexpr double kRevisited = 0.3;
constexpr double kServed = 0.6;
constexpr double kHalfReadSeconds = 60;
constexpr double kHalfRevisits = 3;
constexpr int kMeritStep = 10;  // Coarse, since each change indexes the page again.

struct Entry {
  std::string url;
  std::string title;
  std::string keywords;
  std::int64_t text = 0;
  Instant first;
  Instant last;
  int merit = 0;
  bool operator==(const Entry&) const = default;

  // Earlier calls know better.
  void name(std::string_view other_url, std::string_view other_title) {
    if (url.empty()) url = other_url;
    if (title.empty()) title = other_title;
  }

  void seen(std::optional<Instant> time) {
    if (!time) return;
    first = first == Instant() ? *time : std::min(first, *time);
    last = std::max(last, *time);
  }

  void add_keywords(std::string_view line) {
    if (!line.empty()) keywords.append(line).push_back('\n');
  }
};

double half_at(double amount, double half) { return amount / (amount + half); }

// Returns the doubt that they leave.
double add_visits(Database& db, PageKey page, Entry& entry) {
  int visits = 0;
  double millis = 0;
  bool used = false;
  // Result pages, and pages that only passed the reader on, are not worth finding.
  db.each<VisitId, Instant, std::string_view, std::string_view>(
      "SELECT id, time, url, title FROM visits AS v WHERE page = ? AND NOT hidden "
      "AND id NOT IN (SELECT id FROM searches) "
      "AND NOT EXISTS (SELECT 1 FROM visits WHERE parent = v.id AND how = 'redirect' AND time - v.time <= ?) "
      "ORDER BY time DESC LIMIT ?",
      [&](VisitId visit, Instant time, std::string_view url, std::string_view title) {
        ++visits;
        entry.name(url, title);
        entry.seen(time);
        db.each<bool, double>(
            "SELECT type = 'attention', amount FROM events WHERE visit = ? "
            "AND type IN ('attention', 'copy', 'print', 'save', 'bookmark')",
            [&](bool attention, double amount) {
              millis += amount;
              used |= !attention;
            },
            visit);
      },
      page, kMaxRedirectDelay.count(), kRecentVisits);
  if (visits == kRecentVisits) {
    entry.seen(db.value<Instant>(
        "SELECT time FROM visits WHERE page = ? AND NOT hidden ORDER BY time LIMIT 1", page));
  }
  return (used ? 1 - kUsed : 1) * (1 - kRead * half_at(millis / 1000, kHalfReadSeconds)) *
         (1 - kRevisited * half_at(std::max(visits - 1, 0), kHalfRevisits));
}

std::optional<Entry> sum_up(Database& db, PageKey page) {
  Entry entry;
  double doubt = add_visits(db, page, entry);
  // A text is shown with a visit, unless it was imported on its own.
  db.each<std::int64_t, bool, std::optional<Instant>, std::string_view, std::string_view>(
      "SELECT id, origin = 'import', time, url, title FROM texts WHERE page = ? "
      "AND NOT EXISTS (SELECT 1 FROM visits WHERE id = visit AND hidden)",
      [&](std::int64_t text, bool imported, std::optional<Instant> time, std::string_view url,
          std::string_view title) {
        entry.text = text;
        if (imported && entry.url.empty()) entry.seen(time);
        entry.name(imported ? url : "", title);
      },
      page);
  db.each<std::optional<Instant>, std::string_view, std::string_view, std::string_view, std::string_view>(
      "SELECT time, url, title, tags, note FROM bookmarks WHERE page = ?",
      [&](std::optional<Instant> time, std::string_view url, std::string_view title, std::string_view tags,
          std::string_view note) {
        entry.name(url, title);
        entry.seen(time);
        for (const std::string_view line : {title == entry.title ? "" : title, tags, note})
          entry.add_keywords(line);
        doubt *= 1 - kBookmarked;
      },
      page);
  if (entry.url.empty()) return std::nullopt;

  int best = 0;
  db.each<std::string_view, int, std::string_view>(
      "SELECT query, max(weight), own_marks.title FROM own_marks JOIN searches ON searches.id = search "
      "WHERE own_marks.page = ? AND weight > 0 AND NOT signpost AND found_by IS NULL GROUP BY query ORDER BY "
      "2 DESC, 1 LIMIT ?",
      [&](std::string_view query, int weight, std::string_view title) {
        entry.add_keywords(query);
        entry.name("", title);
        best = std::max(best, weight);
      },
      page, kServedQueries);
  doubt *= 1 - kServed * best / kFullWeight;
  entry.merit = static_cast<int>(std::lround((1 - doubt) * 100 / kMeritStep)) * kMeritStep;
  return entry;
}

}  // namespace

std::vector<PageId> refresh_pages(Database& db, Change change) {
  if (change == Change::bulk) {
    db.run("INSERT OR IGNORE INTO backlog SELECT page FROM stale_pages");
    db.run("DELETE FROM stale_pages");
    return {};
  }
  std::vector<PageId> gone;
  for (const auto& [page] : db.rows<PageKey>("SELECT page FROM stale_pages")) {
    const std::optional<Entry> wanted = sum_up(db, page);
    if (auto stored =
            db.row<std::string, std::string, std::string, std::int64_t, Instant, Instant, int, PageId>(
                "SELECT url, title, keywords, text, first, last, merit, id FROM pages WHERE page = ?",
                page)) {
      auto& [url, title, keywords, text, first, last, merit, id] = *stored;
      if (wanted == Entry{std::move(url), std::move(title), std::move(keywords), text, first, last, merit})
        continue;
      db.run("DELETE FROM pages WHERE id = ?", id);
      gone.push_back(id);
    }
    if (!wanted) continue;
    db.run(
        "INSERT INTO pages (page, url, title, keywords, text, first, last, merit) VALUES (?, ?, ?, ?, ?, ?, "
        "?, ?)",
        page, wanted->url, wanted->title, wanted->keywords, wanted->text, wanted->first, wanted->last,
        wanted->merit);
  }
  if (change == Change::erasure) db.run("INSERT INTO purges (page) SELECT page FROM stale_pages");
  db.run("DELETE FROM backlog WHERE page IN stale_pages");
  db.run("DELETE FROM stale_pages");
  return gone;
}

bool has_backlog(Database& db) { return db.count("SELECT 1 FROM backlog LIMIT 1") != 0; }

void take_backlog(Database& db, int pages) {
  db.run("INSERT INTO stale_pages SELECT page FROM backlog LIMIT ?", pages);
}

}  // namespace waymark
