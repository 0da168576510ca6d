// All that has left under one's name. An entry outlives its mark, but not its text, which goes when that is
// forgotten. Of a mark that this profile did not send there is no copy here, so that its retraction erases
// it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "activity/event.hpp"
#include "pool/pool.hpp"

namespace waymark {

enum class Way : std::uint8_t {
  approved,
  automatic,
  typed,
  restored,  // This device signed it, after the backup from which the profile comes.
  elsewhere  // Another device did, or only its retraction has been seen.
};
inline constexpr std::array<std::string_view, 5> kWayNames{"approved", "automatic", "typed", "restored",
                                                           "elsewhere"};

enum class MarkState : std::uint8_t { shared, retracted, expired };
inline constexpr std::array<std::string_view, 3> kMarkStateNames{"shared", "retracted", "expired"};

struct SentMark {
  const Mark& mark;
  SearchId search{};  // None for typed keywords.
  Instant time;
  Way way{};
};

void note_sent(Database& db, PoolId pool, const RecordKey& key, const SentMark& sent, Instant now);
void note_retracted(Database& db, PoolId pool, std::span<const RecordKey> keys);

// From now on, the page's marks wait for approval in that pool.
void hold_back(Database& db, PoolId pool, PageKey page);
bool is_held_back(Database& db, PoolId pool, PageKey page);

struct LedgerEntry {
  RecordKey key{};
  Way way{};
  MarkState state{};
  std::optional<Instant> sent;
  std::optional<Mark> mark;  // As it left,
  Day day;                   // with the day of its search.
};

// What the user calls an entry.
std::string ledger_id(const RecordKey& key);

// A view of one pool's part.
class Ledger {
 public:
  Ledger(Database& db, const Pool& pool) : db_(db), pool_(pool) {}

  // In a transaction. Enters the marks and retractions of one's own that came from the pool. If they show
  // that the member has decided things of which this profile knows nothing, no mark that is waiting leaves by
  // itself any more.
  void catch_up();

  // The latest first.
  std::vector<LedgerEntry> list(std::size_t offset, std::size_t limit) const;
  std::int64_t count() const;

  // Those of these entries that are still shared. Throws if an id is unknown.
  std::vector<LedgerEntry> standing(std::span<const std::string> ids) const;

 private:
  LedgerEntry read(std::int64_t row) const;

  Database& db_;
  const Pool& pool_;
};

}  // namespace waymark
