// A Merkle trie over the keys of a pool's records, by hexadecimal digit, through which two members find what
// they lack of each other at a cost that follows the difference. The keys stay in SQLite; only the hashes of
// inner branches are kept here. The hashes are BLAKE2b, not sums, so a member cannot craft records that hide
// another's.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pool/record.hpp"
#include "store/database.hpp"

namespace waymark {

enum class PoolId : std::int64_t {};

using Prefix = std::string;  // One digit, 0 to 15, in each byte.
inline constexpr std::size_t kFanout = 16;
inline constexpr std::size_t kLeafKeys = 32;

bool is_prefix(std::string_view text);
Prefix shelf_prefix(Shelf shelf);
RecordKey highest_key(const Prefix& prefix);

struct StoredKey {
  RecordKey key{};
  std::int64_t row = 0;  // Mostly higher than those of the records that it rests on.
};

class KeyTree {
 public:
  KeyTree(Database& db, PoolId pool) : db_(db), pool_(pool) {}

  // Empty for a branch with no keys.
  std::string hash(const Prefix& prefix);
  // True for a branch of more than kLeafKeys keys.
  bool is_inner(const Prefix& prefix);
  std::vector<StoredKey> keys(const Prefix& prefix, std::int64_t limit = -1) const;

  // To be called for each new key.
  void touch(const RecordKey& key);
  // And for each that is gone.
  void drop(const RecordKey& key);

 private:
  using Hash = Bytes<16>;
  struct Child {
    bool known = false;
    std::optional<Hash> hash;
  };

  std::optional<Hash> summarize(const Prefix& prefix);

  Database& db_;
  PoolId pool_;
  std::map<Prefix, std::array<Child, kFanout>> inner_;
  std::size_t deepest_ = 0;
};

}  // namespace waymark
