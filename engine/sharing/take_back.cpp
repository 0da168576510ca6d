#include "sharing/take_back.hpp"

namespace waymark {

std::size_t take_back(Profile& profile, Pool& pool, std::span<const std::string> ids, Instant now) {
  Database& db = profile.db();
  Ledger ledger(db, pool);
  std::vector<RecordKey> keys;
  db.transaction([&] {
    ledger.catch_up();
    for (const LedgerEntry& entry : ledger.standing(ids)) {
      if (entry.mark) hold_back(db, pool.id(), page_key(entry.mark->url));
      keys.push_back(entry.key);
    }
  });
  profile.retract(pool, keys, now);
  db.transaction([&] { note_retracted(db, pool.id(), keys); });
  profile.update_levels(pool, now);
  return keys.size();
}

}  // namespace waymark
