#include "privacy/outbox.hpp"

#include <cstdlib>
#include <stdexcept>

#include "text/clean.hpp"

namespace waymark {
namespace {

template <class... Arguments>
std::vector<OutboxMark> select(Database& db, Sql sql, const Arguments&... arguments) {
  std::vector<OutboxMark> marks;
  for (auto& [id, time, site, query, url, title, weight, search] :
       db.rows<std::string, Instant, std::string, std::string, std::string, std::string, int, SearchId>(
           sql, arguments...)) {
    marks.push_back({std::move(id),
                     time,
                     std::move(site),
                     {std::move(query), parse_url(url).value_or(Url()), std::move(title), weight},
                     search});
  }
  return marks;
}

// Of several searches with the same verdict on a query and page, one stands for all: one that the scope
// covers, and then the firmest.
std::pair<bool, int> precedence(Database& db, PoolId pool, const std::string& site, SearchId search,
                                int weight) {
  return {
      db.count("SELECT 1 FROM scopes, visits JOIN sources ON sources.id = source WHERE pool = ? AND host = ? "
               "AND visits.id = ? AND NOT imported AND time >= since AND visits.id > last_visit",
               pool, site, search) != 0,
      std::abs(weight)};
}

// A mark that has needed approval goes on needing it, however it is reworded.
void keep_reason(Database& db, PoolId pool, SearchId search, PageKey page, const std::string& query,
                 const std::string& reason) {
  if (reason.empty()) return;
  db.run(
      "UPDATE outbox SET reason = ? WHERE pool = ? AND page = ? AND query = ? AND search = ? AND state = "
      "'waiting'",
      reason, pool, page, query, search);
}

}  // namespace

void Outbox::follow(SearchId search) {
  const bool follows = db_.count(
                           "SELECT 1 FROM visits JOIN sources ON sources.id = source "
                           "WHERE visits.id = ? AND NOT imported AND time >= ?",
                           search, pool_.settings().joined) != 0 ||
                       db_.count(
                           "SELECT 1 FROM outbox INDEXED BY outbox_by_search "
                           "WHERE search = ? AND pool = ? AND state = 'waiting' LIMIT 1",
                           search, pool_.id()) != 0;
  if (!follows) return;
  const auto outdated = db_.rows<PageKey, std::string, std::string>(
      "DELETE FROM outbox INDEXED BY outbox_by_search WHERE search = ?1 AND pool = ?2 AND state = 'waiting' "
      "AND (page, query, url, title, weight > 0) NOT IN (SELECT page, query, url, title, weight > 0 "
      "FROM own_marks JOIN searches ON searches.id = search WHERE search = ?1) RETURNING page, query, reason",
      search, pool_.id());
  propose(search);
  for (const auto& [page, query, reason] : outdated)
    keep_reason(db_, pool_.id(), search, page, query, reason);
}

void Outbox::propose(SearchId search) {
  for (const auto& [time, query, page, url, title, weight] :
       db_.rows<Instant, std::string, PageKey, std::string, std::string, int>(
           "SELECT time, query, page, url, title, weight FROM own_marks JOIN searches ON searches.id = "
           "search "
           "WHERE search = ? ORDER BY weight",
           search)) {
    const std::string site = parse_url(url).value_or(Url()).host;
    if (rules_.blocks(site)) continue;
    const auto [rival, rival_weight, reason] =
        db_.row<SearchId, int, std::string>(
               "SELECT search, weight, reason FROM outbox WHERE pool = ? AND page = ? AND query = ? "
               "AND (weight > 0) = (? > 0)",
               pool_.id(), page, query, weight)
            .value_or(std::tuple(search, weight, std::string()));
    if (rival != search && precedence(db_, pool_.id(), site, search, weight) <=
                               precedence(db_, pool_.id(), site, rival, rival_weight))
      continue;
    db_.run(
        "INSERT INTO outbox (id, pool, state, search, time, page, query, url, site, title, weight) "
        "VALUES (?, ?, 'waiting', ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (pool, page, query, weight > 0) DO "
        "UPDATE "
        "SET id = iif(url = excluded.url AND title = excluded.title, id, excluded.id), search = "
        "excluded.search, "
        "time = excluded.time, url = excluded.url, site = excluded.site, title = excluded.title, "
        "weight = excluded.weight, checked = iif(search = excluded.search, checked, NULL) "
        "WHERE state = 'waiting'",
        new_id(), pool_.id(), search, time, page, query, url, site, title, weight);
    keep_reason(db_, pool_.id(), search, page, query, reason);
  }
}

std::int64_t Outbox::add_since(Instant since) {
  const std::int64_t before = count();
  for (const auto& [search] : db_.rows<SearchId>("SELECT id FROM shown_searches WHERE time >= ?", since))
    propose(search);
  return count() - before;
}

std::vector<OutboxMark> Outbox::list(const std::string& site, std::size_t offset, std::size_t limit) const {
  return select(db_,
                "SELECT id, time, site, query, url, title, weight, search FROM outbox WHERE pool = ? AND "
                "state = 'waiting' "
                "AND ? IN ('', site) ORDER BY time DESC, weight DESC, rowid LIMIT ? OFFSET ?",
                pool_.id(), site, limit, offset);
}

std::int64_t Outbox::count(const std::string& site) const {
  return db_.count(
      "SELECT count(*) FROM outbox WHERE pool = ?1 AND state = 'waiting' AND (?2 = '' OR site = ?2)",
      pool_.id(), site);
}

OutboxMark Outbox::waiting(const std::string& id) const {
  std::vector<OutboxMark> found =
      select(db_,
             "SELECT id, time, site, query, url, title, weight, search FROM outbox "
             "WHERE id = ? AND +pool = ? AND state = 'waiting'",
             id, pool_.id());
  if (found.empty()) {
    throw std::invalid_argument("no mark \"" + clean_text(id, kMaxNameBytes) + "\" waits in the outbox of " +
                                pool_.settings().name + "; it may have changed since it was listed");
  }
  return std::move(found.front());
}

void Outbox::approve(std::span<const std::string> ids, Instant now) {
  std::vector<OutboxMark> entries;
  entries.reserve(ids.size());
  for (const std::string& id : ids) entries.push_back(waiting(id));
  send(entries, Way::approved, now);
}

void Outbox::discard(std::span<const std::string> ids) {
  for (const std::string& id : ids) {
    hold_back(db_, pool_.id(), page_key(waiting(id).mark.url));
    db_.run("UPDATE outbox SET state = 'discarded' WHERE id = ?", id);
  }
}

void Outbox::check_shareable(const Mark& mark) const {
  if (rules_.blocks(mark.url.host)) {
    throw std::invalid_argument(mark.url.host + " is blocked; `waymark sites unblock` comes first");
  }
  if (db_.count("SELECT 1 FROM ledger JOIN records ON records.pool = ledger.pool AND key = record "
                "WHERE ledger.pool = ? AND page = ? AND query = ? AND weight > 0 LIMIT 1",
                pool_.id(), page_key(mark.url), mark.query) != 0) {
    throw std::invalid_argument("you have shared this page under these words already; see `waymark ledger`");
  }
}

void Outbox::share(const Mark& mark, Instant now) {
  check_shareable(mark);
  const OutboxMark entry{new_id(), now, mark.url.host, mark};
  db_.run(
      "INSERT OR REPLACE INTO outbox (id, pool, state, search, time, page, query, url, site, title, weight) "
      "VALUES (?, ?, 'waiting', 0, ?, ?, ?, ?, ?, ?, ?)",
      entry.id, pool_.id(), now, page_key(mark.url), mark.query, mark.url.text(), entry.site, mark.title,
      mark.weight);
  send({&entry, 1}, Way::typed, now);
}

void Outbox::send(std::span<const OutboxMark> entries, Way way, Instant now) {
  std::vector<Record> records;
  records.reserve(entries.size());
  for (const OutboxMark& entry : entries) {
    const RecordKey& key = records.emplace_back(pool_.seal_mark(entry.mark, day_of(entry.time), now)).key;
    if (db_.run("UPDATE outbox SET state = 'shared', record = ?, public_query = '', public_title = '' "
                "WHERE id = ? AND state = 'waiting'",
                key, entry.id) == 0) {
      throw std::invalid_argument("a mark was named twice");
    }
    note_sent(db_, pool_.id(), key, {entry.mark, entry.search, entry.time, way}, now);
  }
  pool_.publish(std::move(records));
}

void Outbox::drop_blocked_sites() {
  for (const auto& [id, site] : db_.rows<std::string, std::string>(
           "SELECT id, site FROM outbox WHERE pool = ? AND state = 'waiting'", pool_.id())) {
    if (rules_.blocks(site)) db_.run("DELETE FROM outbox WHERE id = ?", id);
  }
}

std::vector<SearchId> Outbox::shared_searches(std::size_t limit) const {
  std::vector<SearchId> searches;
  db_.each<SearchId>(
      "SELECT DISTINCT search FROM ledger WHERE pool = ? AND NOT retracted "
      "AND EXISTS (SELECT 1 FROM shown_searches WHERE id = search) ORDER BY time DESC LIMIT ?",
      [&](SearchId search) { searches.push_back(search); }, pool_.id(), limit);
  return searches;
}

}  // namespace waymark
