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

class Replica {
 public:
  // The marks of `self` are kept and relayed, but not ranked with: one's own evidence is already there.
  Replica(Database& db, PoolId id, const PoolKey& pool, const PublicKey& self);

  // Stores the records that are valid, in whatever order they are given, and returns how many were new.
  // Leaves in `records` those that wait for a record that it lacks. Inside a caller's transaction it takes
  // marks only, since the roster would not follow a rollback.
  std::size_t add(std::vector<Record>& records);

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

  Database& db_;
  PoolId id_;
  PoolKey pool_;
  PublicKey self_;
  Roster roster_;
  KeyTree tree_;
  std::uint64_t version_ = 0;
};

}  // namespace waymark
