#include "privacy/ledger.hpp"

#include <map>
#include <stdexcept>

#include "privacy/landings.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::size_t kIdBytes = 6;

}  // namespace

void note_sent(Database& db, PoolId pool, const RecordKey& key, const SentMark& sent, Instant now) {
  const Mark& mark = sent.mark;
  db.run(
      "INSERT INTO ledger (pool, record, way, sent, search, time, page, query, url, title, weight) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      pool, key, kWayNames.at(static_cast<std::size_t>(sent.way)), now, sent.search, sent.time,
      page_key(mark.url), mark.query, mark.url.text(), mark.title, mark.weight);
}

void note_retracted(Database& db, PoolId pool, std::span<const RecordKey> keys) {
  for (const RecordKey& key : keys) {
    db.run(
        "INSERT INTO ledger (pool, record, way, retracted) VALUES (?, ?, 'elsewhere', 1) "
        "ON CONFLICT DO UPDATE SET retracted = 1",
        pool, key);
  }
}

void hold_back(Database& db, PoolId pool, PageKey page) {
  std::set<PageKey> pages{page};
  for (const auto& [search] : db.rows<SearchId>("SELECT search FROM own_marks WHERE page = ?", page))
    pages.merge(landings(db, search, page));
  // A row goes with its page's last visit, so one without a visit could never be forgotten.
  for (const PageKey held : pages) {
    db.run(
        "INSERT OR IGNORE INTO held_back SELECT ?1, ?2 WHERE EXISTS (SELECT 1 FROM visits WHERE page = ?1)",
        held, pool);
  }
}

bool is_held_back(Database& db, PoolId pool, PageKey page) {
  return db.count(
             "SELECT 1 FROM held_back WHERE page = ?1 AND pool = ?2 UNION ALL "
             "SELECT 1 FROM outbox WHERE page = ?1 AND pool = ?2 AND state = 'discarded' UNION ALL "
             "SELECT 1 FROM ledger INDEXED BY ledger_retracted WHERE page = ?1 AND pool = ?2 AND retracted "
             "LIMIT 1",
             page, pool) != 0;
}

std::string ledger_id(const RecordKey& key) { return to_hex(view(key).substr(key.size() - kIdBytes)); }

void Ledger::catch_up() {
  const std::int64_t before = db_.count("SELECT max(id) FROM ledger");
  db_.run(
      "INSERT OR IGNORE INTO ledger (pool, record, way) SELECT pool, key, iif(here, 'restored', 'elsewhere') "
      "FROM shared_marks CROSS JOIN records USING (id) WHERE pool = ?",
      pool_.id());
  db_.run(
      "INSERT INTO ledger (pool, record, way, retracted) SELECT pool, key, 'elsewhere', 1 FROM retractions "
      "WHERE pool = ? AND member = ? ON CONFLICT DO UPDATE SET retracted = 1 WHERE NOT retracted",
      pool_.id(), pool_.member());
  if (db_.count("SELECT 1 FROM ledger WHERE id > ? AND (way = 'restored' OR retracted) LIMIT 1", before) == 0)
    return;
  db_.run(
      "UPDATE outbox SET reason = 'you may have decided on it already, after a backup or on another device' "
      "WHERE pool = ? AND state = 'waiting' AND reason = ''",
      pool_.id());
}

LedgerEntry Ledger::read(std::int64_t row) const {
  // Leaving can erase all of one's marks at once.
  const Member* me = pool_.roster().member(pool_.member());
  const bool withdrawn = me != nullptr && me->terms.withdrawn;
  LedgerEntry entry;
  db_.each<RecordKey, std::string_view, bool, std::optional<Instant>, std::optional<Instant>, std::string,
           std::string_view, std::string, int, std::optional<std::string>>(
      "SELECT record, way, retracted, sent, time, query, url, title, weight, "
      "(SELECT bytes FROM records WHERE pool = ledger.pool AND key = record) FROM ledger WHERE id = ?",
      [&](const RecordKey& key, std::string_view way, bool retracted, std::optional<Instant> sent,
          std::optional<Instant> time, std::string query, std::string_view url, std::string title, int weight,
          const std::optional<std::string>& bytes) {
        const MarkState gone = retracted || withdrawn ? MarkState::retracted : MarkState::expired;
        entry = {key, named<Way>(kWayNames, way).value_or(Way::elsewhere), bytes ? MarkState::shared : gone,
                 sent};
        if (time) {
          entry.day = day_of(*time);
          entry.mark = {std::move(query), parse_url(url).value_or(Url()), std::move(title), weight};
        } else if (const auto record = bytes ? reread_record(pool_.replica().pool(), *bytes) : std::nullopt) {
          entry.day = record->by.day;
          if (const Mark* mark = std::get_if<Mark>(&record->content)) entry.mark = *mark;
        }
      },
      row);
  return entry;
}

std::vector<LedgerEntry> Ledger::list(std::size_t offset, std::size_t limit) const {
  std::vector<LedgerEntry> entries;
  db_.each<std::int64_t>(
      "SELECT id FROM ledger WHERE +pool = ? ORDER BY id DESC LIMIT ? OFFSET ?",
      [&](std::int64_t row) { entries.push_back(read(row)); }, pool_.id(), limit, offset);
  return entries;
}

std::int64_t Ledger::count() const {
  return db_.count("SELECT count(*) FROM ledger WHERE pool = ?", pool_.id());
}

std::vector<LedgerEntry> Ledger::standing(std::span<const std::string> ids) const {
  std::map<std::string, std::int64_t> rows;
  db_.each<RecordKey, std::int64_t>(
      "SELECT record, id FROM ledger WHERE pool = ?",
      [&](const RecordKey& key, std::int64_t row) { rows.emplace(ledger_id(key), row); }, pool_.id());
  std::vector<LedgerEntry> entries;
  for (const std::string& id : ids) {
    const auto row = rows.find(id);
    if (row == rows.end()) {
      throw std::invalid_argument("no mark \"" + clean_text(id, kMaxNameBytes) + "\" is in the ledger of " +
                                  pool_.settings().name);
    }
    if (LedgerEntry entry = read(row->second); entry.state == MarkState::shared)
      entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace waymark
