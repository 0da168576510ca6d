// A pool's records in SQLite, with all that is derived from them: the key tree, what ranking reads, and how
// much each member has stored. It knows no rule of validity.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "pool/key_tree.hpp"

namespace waymark {

// A member, numbered across all the pools of a profile.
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

// What has been erased, the roster's records apart.
struct Retracted {
  std::size_t records = 0;
  std::vector<RetractedMark> marks;
};

// One's own keys in a pool.
struct Self {
  PublicKey member{};
  PublicKey device{};
};

class RecordStore {
 public:
  RecordStore(Database& db, PoolId id, const PoolKey& pool, const Self& self)
      : db_(db), id_(id), pool_(pool), self_(self), tree_(db, id) {}

  // The functions that change anything are for `work` alone.
  void transaction(const std::function<void()>& work);

  // False if it was there.
  bool insert(const Record& record, Day today);
  void erase(const RecordKey& key);
  // A withheld record is kept out of the tree, and given to nobody.
  void set_withheld(const RecordKey& key, bool withheld);
  // Erases the member's lowest keys on a shelf until the rest fit in `bytes`, and returns them.
  std::vector<RecordKey> trim(const PublicKey& member, Shelf shelf, std::int64_t bytes);

  // Empty unless something of theirs is stored besides the roster's records.
  std::optional<AuthorId> author_of_content(const PublicKey& member) const;
  std::map<PublicKey, Author> authors() const;

  bool has(const RecordKey& key) const;
  std::optional<Record> read(const RecordKey& key) const;
  std::optional<std::string> bytes_to_give(const RecordKey& key) const;
  bool is_retracted(const Record& record) const;

  KeyTree& tree() { return tree_; }
  // Since the last call.
  Retracted take_retracted() { return std::exchange(retracted_, {}); }

 private:
  struct Tally {
    std::int64_t marks = 0;
    std::int64_t content_bytes = 0;
    std::int64_t retraction_bytes = 0;
    bool lost_retraction = false;
  };

  AuthorId author(const PublicKey& member);
  void count(AuthorId author, Shelf shelf, std::int64_t bytes);
  void file_retraction(const Record& record);
  void write_tallies();

  Database& db_;
  PoolId id_;
  PoolKey pool_;
  Self self_;
  KeyTree tree_;
  Retracted retracted_;
  std::map<PublicKey, AuthorId> authors_;  // Those met in this transaction.
  std::map<AuthorId, Tally> tallies_;      // What it has yet to add to their rows.
};

}  // namespace waymark
