// This member's copy of one pool's records. What it keeps depends on the records that it has been given, and
// not on their order, so that replicas converge.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "pool/record_store.hpp"
#include "pool/roster.hpp"

namespace waymark {

// For each member's content, and again for their retractions. Past it, their oldest give way.
inline constexpr std::int64_t kQuotaBytes = std::int64_t{64} << 20;

struct Added {
  std::size_t records = 0;
  std::map<PublicKey, std::size_t> over_quota;  // How many of each member's records did not fit, or gave way.
};

// A former member's own records that no member is known to have.
struct Undelivered {
  std::vector<std::string> records;
  std::int64_t last_row = 0;
};

class Replica {
 public:
  Replica(Database& db, PoolId id, const PoolKey& pool, const Self& self);

  // Stores the records that stand, and erases those that they make void. Leaves in `records` those of the
  // roster that may only be waiting for another. Inside a caller's transaction it takes one's own marks and
  // retractions only, since the roster and the ranking would not follow a rollback.
  Added add(std::vector<Record>& records);

  // Content that expired before this day is erased and refused. One wrong clock cannot move it.
  Day horizon() const { return horizon_; }
  // Moves the horizon, if this clock and another member's agree.
  void compare_clocks(Day mine, Day theirs);

  // Whether this device has lost its access. It then keeps only the roster, and its own member's records.
  bool has_ended() const { return roster_.has_ended(self_.device); }
  bool has_undelivered() const { return has_undelivered_; }
  Undelivered undelivered(std::size_t limit) const;
  void set_delivered(std::int64_t row);

  // Notes that an exchange is about to ask for a record. False if another has lately, which may yet bring it.
  bool claim(const RecordKey& key);

  // Since the last call.
  Retracted take_retracted() { return store_.take_retracted(); }
  // Rises with each record added.
  std::uint64_t version() const { return version_; }
  // For simulations, which have no time to fill kQuotaBytes.
  void set_quota(std::int64_t bytes) { quota_ = bytes; }

  const PoolKey& pool() const { return pool_; }
  const Self& self() const { return self_; }
  const Roster& roster() const { return roster_; }
  KeyTree& tree() { return store_.tree(); }
  bool has(const RecordKey& key) const { return store_.has(key); }
  std::optional<Record> read(const RecordKey& key) const { return store_.read(key); }
  // Empty also for one that is withheld.
  std::optional<std::string> bytes(const RecordKey& key) const { return store_.bytes_to_give(key); }
  std::map<PublicKey, Author> authors() const { return store_.authors(); }

 private:
  using Records = std::map<RecordKey, Record>;
  enum class Keeping : std::uint8_t { given, withheld, erased };

  void load_roster();
  Roster judge(const Records& fresh) const;
  Roster judge_within_quotas(Records& fresh, Added& added) const;
  void add_to_roster(Records& fresh, Added& added);
  void review_content(const Roster& before);
  void add_content(const std::vector<Record>& records, Added& added);
  Keeping keeping(const Record& record) const;

  Database& db_;
  PoolId id_;
  PoolKey pool_;
  Self self_;
  RecordStore store_;
  Records held_;  // The roster's, without their bytes.
  Roster roster_;
  Day horizon_;
  std::set<RecordKey> claimed_;
  bool has_undelivered_ = false;
  std::int64_t quota_ = kQuotaBytes;
  std::uint64_t version_ = 0;
};

}  // namespace waymark
