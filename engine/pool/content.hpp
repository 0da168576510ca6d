// What a record says. schemas/records.proto describes each field.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "pool/keys.hpp"
#include "text/address.hpp"
#include "text/url.hpp"

namespace waymark {

using PoolKey = PublicKey;  // A pool's id: its founder's key.

inline constexpr std::size_t kMaxAddresses = 6;
inline constexpr int kTopLevel = 3;

// Expertise as it travels.
struct Levels {
  int experience = 0;
  int competence = 0;
  bool operator==(const Levels&) const = default;
};

struct Charter {
  std::string name;
};

struct Device {
  PublicKey key{};
  Signature proof{};
};

struct Invitation {
  PublicKey key{};
  PublicKey door{};
};

struct Admission {
  PublicKey invitation{};
  PublicKey inviter{};
  PublicKey member{};
  Signature invitation_proof{};
  Signature member_proof{};
};

struct Card {
  std::uint64_t revision = 0;
  std::string name;
  std::vector<Address> addresses;
  Levels levels;
  bool operator==(const Card&) const = default;
};

struct Mark {
  std::string query;
  Url url;
  std::string title;
  int weight = 0;  // In hundredths.
};

// The shelf, the day in two bytes, high one first, and 16 bytes of the header's hash. Sorting by day keeps
// what two members lack of each other close together.
using RecordKey = Bytes<19>;

struct Retraction {
  RecordKey record{};
};

// Of a later version, or malformed. It is stored and relayed, and means nothing here.
struct Unreadable {};

using Content = std::variant<Unreadable, Charter, Device, Invitation, Admission, Card, Mark, Retraction>;

// Proofs show that a key's holder agreed to what another's record says of that key.
Device prove_device(const PoolKey& pool, const PublicKey& member, const SigningKey& device);
Admission prove_admission(const PoolKey& pool, const SigningKey& invitation, const PublicKey& inviter,
                          const SigningKey& member);
bool is_proven(const PoolKey& pool, const PublicKey& member, const Device& device);
bool is_proven(const PoolKey& pool, const Admission& admission);

// What a signature covers: its purpose, the pool, and then `parts`.
std::string signed_text(std::string_view purpose, const PoolKey& pool, std::string_view parts);

}  // namespace waymark
