// What a record says. schemas/records.proto describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/time.hpp"
#include "pool/keys.hpp"
#include "text/address.hpp"
#include "text/url.hpp"

namespace waymark {

using PoolKey = PublicKey;  // A pool's id: its founder's key.

// The shelf, a day in two bytes, high one first, and the record's hash. Sorting by day keeps what two members
// lack of each other close together.
using RecordKey = Bytes<19>;
using RecordHash = Bytes<16>;

inline constexpr std::size_t kMaxAddresses = 6;
inline constexpr std::size_t kMaxDoors = 4;
inline constexpr std::size_t kMaxProposedHosts = 256;
inline constexpr std::size_t kMaxQuestions = 32;
inline constexpr std::size_t kMaxAnswers = 8;
inline constexpr int kTopLevel = 3;

// Expertise as it travels.
struct Levels {
  int experience = 0;
  int competence = 0;
  std::optional<int> practice;
  bool operator==(const Levels&) const = default;
};

struct Charter {
  std::string name;
};

struct Device {
  PublicKey key{};
  Signature proof{};
};

enum class InvitationKind : std::uint8_t { single, reusable, device };

struct Invitation {
  PublicKey key{};
  std::vector<PublicKey> doors;
  InvitationKind kind = InvitationKind::single;
};

struct Admission {
  PublicKey invitation{};
  PublicKey inviter{};
  PublicKey member{};
  Signature invitation_proof{};
  Signature member_proof{};
};

struct Revocation {
  PublicKey invitation{};
};

struct Card {
  std::uint64_t revision = 0;
  std::string name;
  std::vector<Address> addresses;
  Levels levels;
  bool operator==(const Card&) const = default;
};

struct Appointment {
  PublicKey member{};
  std::uint32_t term = 0;
};

struct Dismissal {
  PublicKey member{};
  std::uint32_t term = 0;
  std::vector<RecordHash> keeps;  // Sorted.
};

struct Removal {
  PublicKey member{};
  std::vector<RecordHash> keeps;  // Sorted.
  Day last_day;
  bool erase = false;
  bool branch = false;
};

struct Departure {
  std::optional<PublicKey> device;
  bool erase = false;
};

struct Opening {};
struct Consent {};

struct Proposal {
  std::uint64_t revision = 0;
  std::vector<std::string> hosts;
  std::vector<std::string> internal_hosts;
};

struct Question {
  std::string text;
  std::vector<Url> answers;
  std::vector<Url> near;
  int difficulty = 0;  // A level.
};

struct Exercise {
  std::uint64_t revision = 0;
  std::vector<Question> questions;
};

struct Retraction {
  RecordKey record{};
};

struct Mark {
  std::string query;
  Url url;
  std::string title;
  int weight = 0;  // In hundredths.
};

// Of a later version, or malformed. It is stored and relayed, and means nothing here.
struct Unreadable {};

using Content =
    std::variant<Unreadable, Charter, Device, Invitation, Admission, Revocation, Card, Appointment, Dismissal,
                 Removal, Departure, Opening, Consent, Proposal, Retraction, Mark, Exercise>;

// Proofs show that a key's holder agreed to what another's record says of that key.
Device prove_device(const PoolKey& pool, const PublicKey& member, const SigningKey& device);
Admission prove_admission(const PoolKey& pool, const SigningKey& invitation, const PublicKey& inviter,
                          const SigningKey& member);
bool is_proven(const PoolKey& pool, const PublicKey& member, const Device& device);
bool is_proven(const PoolKey& pool, const Admission& admission);

// What a signature covers: its purpose, the pool, and then `parts`.
std::string signed_text(std::string_view purpose, const PoolKey& pool, std::string_view parts);

}  // namespace waymark
