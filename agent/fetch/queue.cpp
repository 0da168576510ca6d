#include "fetch/queue.hpp"

#include <algorithm>

#include "fetch/timid_fetch.hpp"
#include "privacy/subjects.hpp"

namespace waymark {
namespace {

constexpr int kShownProblems = 10;

}  // namespace

std::optional<WantedPage> wanted_page(Database& db, const RecordingRules& rules, PageKey page) {
  // A bookmark alone is no visit.
  const auto row = db.row<std::string, std::string, Instant>(
      "SELECT v.url, pages.title, v.time FROM pages JOIN visits AS v USING (page) WHERE page = ?1 AND NOT "
      "hidden "
      "AND NOT EXISTS (SELECT 1 FROM texts WHERE page = ?1) ORDER BY v.time DESC LIMIT 1",
      page);
  if (!row) return std::nullopt;
  const auto& [address, title, visited] = *row;
  const std::optional<Url> url = parse_url(address);
  if (!url || rules.blocks(url->host) || visited < rules.horizon().texts) return std::nullopt;
  return WantedPage{*url, title, visited};
}

void enqueue(Database& db, const RecordingRules& rules, const FetchRequest& request) {
  db.transaction([&] {
    // The count of fetched pages goes on only through a run that was interrupted.
    db.run(
        "DELETE FROM fetches WHERE state = 'fetched' AND NOT EXISTS (SELECT 1 FROM fetches WHERE state = "
        "'waiting')");
    db.run(
        "DELETE FROM fetches WHERE state IN ('waiting', 'withheld') "
        "OR (state = 'failed' AND page NOT IN (SELECT page FROM pages WHERE text = 0))");
    for (const auto& [page] :
         db.rows<PageKey>("SELECT page FROM pages WHERE text = 0 AND last >= ? "
                          "AND (? OR page NOT IN (SELECT page FROM fetches WHERE state = 'failed'))",
                          request.since, request.retry)) {
      const std::optional<WantedPage> wanted = wanted_page(db, rules, page);
      if (!wanted ||
          (!request.site.empty() && std::ranges::count(sites_over(wanted->url.host), request.site) == 0))
        continue;
      db.run("INSERT OR REPLACE INTO fetches (page, state) VALUES (?, iif(?, 'waiting', 'withheld'))", page,
             is_fetchable(wanted->url));
    }
    db.run("INSERT OR IGNORE INTO fetching VALUES (1)");
  });
}

bool is_fetching(Database& db) { return db.count("SELECT 1 FROM fetching") != 0; }

void end_fetching(Database& db) { db.run("DELETE FROM fetching"); }

std::vector<WaitingPage> waiting_pages(Database& db) {
  std::vector<WaitingPage> pages;
  db.each<PageKey, std::string_view>(
      "SELECT page, url FROM fetches LEFT JOIN pages USING (page) WHERE state = 'waiting' ORDER BY last DESC",
      [&](PageKey page, std::string_view url) {
        pages.push_back({page, parse_url(url).value_or(Url()).host});
      });
  return pages;
}

void note_fetched(Database& db, PageKey page) {
  db.run("UPDATE fetches SET state = 'fetched' WHERE page = ?", page);
}

void note_failed(Database& db, PageKey page, std::string_view reason, Instant now) {
  db.run("UPDATE fetches SET state = 'failed', time = ?, reason = ? WHERE page = ?", now, reason, page);
}

void note_unwanted(Database& db, PageKey page) { db.run("DELETE FROM fetches WHERE page = ?", page); }

FetchProgress fetch_progress(Database& db) {
  const auto count = [&](const char* state) {
    return db.count("SELECT count(*) FROM fetches WHERE state = ?", state);
  };
  FetchProgress progress{is_fetching(db), count("waiting"), count("fetched"), count("failed"),
                         count("withheld")};
  db.each<std::string, std::string>(
      "SELECT url, reason FROM fetches JOIN pages USING (page) WHERE state = 'failed' ORDER BY time DESC "
      "LIMIT ?",
      [&](std::string url, std::string reason) {
        progress.problems.push_back({std::move(url), std::move(reason)});
      },
      kShownProblems);
  return progress;
}

}  // namespace waymark
