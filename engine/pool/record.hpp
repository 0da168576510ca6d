// A signed statement in a pool. Records are independent of each other: none holds a counter or the hash of an
// earlier one, so they can arrive in any order and a restored backup cannot fork a member's history.
#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"
#include "pool/content.hpp"

namespace waymark {

inline constexpr std::size_t kMaxRecordBytes = std::size_t{12} << 10;
inline constexpr Day kNever = std::chrono::floor<std::chrono::days>(kEndOfTime);

// Members exchange the roster's records before the content that depends on them.
enum class Shelf : std::uint8_t { roster, content };

inline Day day_of(const RecordKey& key) { return day_from_number(key[1] << 8 | key[2]); }

struct Authorship {
  PublicKey member{};
  Day day;
  Day expires = kNever;
};

// Its signature and proofs hold. Whether its author belongs to the pool is for the Roster to say.
struct Record {
  RecordKey key{};
  Authorship by;
  PublicKey device{};
  Content content;
  std::string bytes;
  bool retractable = false;  // By its header alone, so that agents of every version agree.
};

Record seal_record(const PoolKey& pool, const SigningKey& signer, const Authorship& by, Content content,
                   const Random& random);

// Empty if it is malformed, too large, forged or from another pool.
std::optional<Record> open_record(const PoolKey& pool, std::string_view bytes);

// For bytes that have been through one of the above: these check no signature of the author's.
std::optional<Record> reread_record(const PoolKey& pool, std::string_view bytes);
std::optional<Mark> reread_mark(const std::string& bytes);

}  // namespace waymark
