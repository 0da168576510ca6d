// One's membership of a pool: the keys, which serve in this pool alone, and what one signs for oneself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pool/replica.hpp"

namespace waymark {

struct PoolSettings {
  std::optional<Instant> joined;  // Empty while founding or joining is under way.
  std::string name;               // Local to this profile.
  std::string my_name;
  std::optional<Address> listen;
  std::optional<Address> address;  // What others dial, where it is not `listen`.
  Levels levels;
};

// The functions that sign throw std::invalid_argument if one has no right to.
class Pool {
 public:
  // Stores new keys for the pool with this id, or for one that they will found. With `linked`, they are for a
  // further device of that member. Keys from an earlier attempt to join are kept, since a door may have
  // admitted them.
  static PoolId reserve(Database& db, const std::optional<PoolKey>& key,
                        const std::optional<PublicKey>& linked, const Random& random);

  Pool(Database& db, PoolId id, const Random& random);

  PoolId id() const { return id_; }
  const PublicKey& member() const { return replica_.self().member; }
  const SigningKey& device() const { return device_; }
  // Only the device that joined has it.
  const SigningKey& member_key() const;
  bool is_linked() const { return member_.public_key() != member(); }

  const Roster& roster() const { return replica_.roster(); }
  const Replica& replica() const { return replica_; }
  Replica& replica() { return replica_; }
  Database& db() const { return db_; }
  const Random& random() const { return random_; }

  const PoolSettings& settings() const { return settings_; }
  void save(PoolSettings settings);

  // Of this device, once it has joined.
  Membership membership() const;
  // Throws for a former member.
  const Member& me() const;
  // False for a former member, and while the pool is open without one's consent.
  bool may_share() const;
  // False for a former member who has nothing left to deliver. Then no socket is to be open, except during a
  // sync that was asked for.
  bool needs_network() const;

  // One who has left, and whom alone the others can dial, goes on listening until each has heard of it.
  bool is_last_listener() const;

  // The day to sign with, which a clock that has fallen behind does not set back.
  Day today(Instant now) const { return std::max(day_of(now), replica_.horizon()); }

  void found(const std::string& name, Instant now);
  Record certify_device(Instant now) const;

  // Where this device can be dialled at present.
  const std::vector<Address>& addresses() const { return addresses_; }
  void set_addresses(std::vector<Address> addresses) { addresses_ = std::move(addresses); }
  // Publishes a new card if the pool's does not say what is so, and says whether it did.
  bool announce(Instant now);

  Record seal_mark(Mark mark, Day searched, Instant now) const;
  // Erases one's own marks, here and, as the retractions spread, at every member. A former member may.
  void retract(const std::vector<RecordKey>& marks, Instant now);

  // Lets one's marks reach the members of an open pool.
  void agree(Instant now);
  void propose(std::vector<std::string> hosts, std::vector<std::string> internal_hosts, Instant now);
  // On a linked device, only that device leaves. A former member may still erase.
  void leave(bool erase, Instant now);
  void unlink(const PublicKey& device, Instant now);

  Record seal(const SigningKey& signer, Content content, Instant now, Day expires = kNever) const;
  void publish(std::vector<Record> records);

 private:
  using Keys = std::tuple<PoolKey, Seed, Seed, std::optional<PublicKey>>;
  Pool(Database& db, PoolId id, const Random& random, const Keys& keys);

  Database& db_;
  PoolId id_;
  const Random& random_;
  SigningKey member_;
  SigningKey device_;
  Replica replica_;
  PoolSettings settings_;
  std::vector<Address> addresses_;
};

}  // namespace waymark
