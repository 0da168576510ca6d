// A signed statement in a pool. Records hold no counter and form no chain, so they can arrive in any order
// and a restored backup cannot fork a member's history.
#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"
#include "pool/content.hpp"

namespace waymark {

inline constexpr std::size_t kMaxRecordBytes = std::size_t{20} << 10;
inline constexpr Day kNever = std::chrono::floor<std::chrono::days>(kEndOfTime);

// In the order in which members exchange them: no content moves before what may forbid it has.
enum class Shelf : std::uint8_t { roster, retractions, content };

inline Shelf shelf_of(const RecordKey& key) { return Shelf{key[0]}; }
// The day on which content expires, or on which any other record was signed.
inline Day day_of(const RecordKey& key) { return day_from_number(key[1] << 8 | key[2]); }
RecordHash hash_of(const RecordKey& key);
// The lowest key of a shelf's day.
RecordKey first_key(Shelf shelf, Day day = {});

struct Authorship {
  PublicKey member{};
  Day day;
  Day expires = kNever;
};

// Its signature and proofs hold. Whether it stands in the pool is for the Roster to say.
struct Record {
  RecordKey key{};
  Authorship by;
  PublicKey device{};
  Content content;
  CurveKey curve{};  // Of the key that a device record, an invitation or an admission brings in.
  std::string bytes;
};

Record seal_record(const PoolKey& pool, const SigningKey& signer, const Authorship& by, Content content,
                   const Random& random);

// Empty if it is malformed, too large, forged or from another pool.
std::optional<Record> open_record(const PoolKey& pool, std::string_view bytes);

// For bytes that have been through one of the above: these check no signature of the author's.
std::optional<Record> reread_record(const PoolKey& pool, std::string_view bytes);
std::optional<Mark> reread_mark(const std::string& bytes);

}  // namespace waymark
