// This member's copy of one pool's records.
#pragma once

#include <optional>
#include <vector>

#include "pool/key_tree.hpp"
#include "pool/roster.hpp"

namespace waymark {

// A member who has made a mark, numbered across all the pools of a profile.
enum class AuthorId : std::uint32_t { self = 0 };

struct Author {
  AuthorId id{};
  std::int64_t marks = 0;
};

// A row of pool_marks that is gone.
struct RetractedMark {
  std::int64_t row = 0;
  PageKey page{};
  AuthorId author{};
};

// What retractions have erased.
struct Retracted {
  std::size_t records = 0;
  std::vector<RetractedMark> marks;
};

class Replica {
 public:
  // The marks of `self` are kept and relayed, but not ranked with: one's own evidence is already there.
  Replica(Database& db, PoolId id, const PoolKey& pool, const PublicKey& self);

  // Stores the records that are valid, in whatever order they are given, and returns how many were new.
  // Leaves in `records` those that wait for a record that it lacks. Inside a caller's transaction it takes
  // one's own marks and retractions only, since the roster and the ranking would not follow a rollback.
  std::size_t add(std::vector<Record>& records);

  // Since the last call.
  Retracted take_retracted() { return std::exchange(retracted_, {}); }

  // Rises with each record added.
  std::uint64_t version() const { return version_; }

  const PoolKey& pool() const { return pool_; }
  const Roster& roster() const { return roster_; }
  KeyTree& tree() { return tree_; }
  bool has(const RecordKey& key) const;
  std::optional<std::string> bytes(const RecordKey& key) const;
  std::map<PublicKey, Author> authors() const;

 private:
  void load_roster();
  bool store(const Record& record, std::map<PublicKey, Author>& authors);
  void retract(const RecordKey& key, const PublicKey& member, std::map<PublicKey, Author>& authors);
  Author& tally(const PublicKey& member, std::map<PublicKey, Author>& authors);

  Database& db_;
  PoolId id_;
  PoolKey pool_;
  PublicKey self_;
  Roster roster_;
  KeyTree tree_;
  Retracted retracted_;
  std::uint64_t version_ = 0;
};

}  // namespace waymark
