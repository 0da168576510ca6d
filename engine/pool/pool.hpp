// One's membership of a pool: the keys, which serve in this pool alone, and everything that is signed with
// them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pool/invite.hpp"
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

class Pool {
 public:
  // Stores new keys for the pool with this id, or for one that they will found. Keys from an earlier attempt
  // to join are kept, since the door may have admitted them.
  static PoolId reserve(Database& db, const std::optional<PoolKey>& key, const Random& random);

  Pool(Database& db, PoolId id, const Random& random);

  PoolId id() const { return id_; }
  const PublicKey& member() const { return member_.public_key(); }
  const SigningKey& device() const { return device_; }
  const Roster& roster() const { return replica_.roster(); }
  const Replica& replica() const { return replica_; }
  Replica& replica() { return replica_; }

  const PoolSettings& settings() const { return settings_; }
  void save(PoolSettings settings);

  // False for a former member who has nothing left to deliver. Then no socket is to be open, except during a
  // sync that was asked for.
  bool needs_network() const { return settings_.joined.has_value(); }

  void found(const std::string& name, Instant now);
  Invite invite(const Peer& door, std::chrono::days lifetime, Instant now);

  // What a newcomer shows at the door.
  Admission apply_with(const Invite& invite) const;
  Record certify_device(Instant now) const;

  // At the door: false if the invitation is not this device's to honour, or is used or expired.
  bool admit(const Admission& admission, Record device, Instant now);

  // Where this device can be dialled at present.
  const std::vector<Address>& addresses() const { return addresses_; }
  void set_addresses(std::vector<Address> addresses) { addresses_ = std::move(addresses); }

  // Publishes a new card if the pool's does not say what is so.
  void announce(Instant now);

  Record seal_mark(Mark mark, Day searched, Instant now) const;
  void publish(std::vector<Record> records);
  // Erases one's own marks, here and, as the retractions spread, at every member.
  void retract(const std::vector<RecordKey>& marks);

 private:
  using Keys = std::tuple<PoolKey, Seed, Seed>;
  Pool(Database& db, PoolId id, const Random& random, const Keys& keys);
  Record seal(const SigningKey& signer, Content content, Instant now, Day expires = kNever) const;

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
