#include "network/beacon.hpp"

#include <sodium.h>

#include <bit>

namespace waymark {
namespace {

constexpr std::uint8_t kVersion = 1;
constexpr Millis kLifetime = std::chrono::minutes(2);  // Either way, for clocks that differ.
constexpr std::size_t kMaxSeen = 4096;

using Nonce = Bytes<crypto_aead_xchacha20poly1305_ietf_NPUBBYTES>;

struct Statement {
  std::uint8_t version = kVersion;
  Bytes<8> time{};  // Milliseconds since 1970.
  PublicKey device{};
  Bytes<2> port{};
  std::array<Bytes<4>, kMaxSought> sought{};
};

struct Plain {
  Statement statement;
  Signature signature{};
};

struct Datagram {
  Nonce nonce{};
  Bytes<sizeof(Plain) + crypto_aead_xchacha20poly1305_ietf_ABYTES> sealed{};
};
static_assert(sizeof(Datagram) == kBeaconBytes);

template <class Layout>
Bytes<sizeof(Layout)> bytes_of(const Layout& layout) {
  return std::bit_cast<Bytes<sizeof(Layout)>>(layout);
}

template <std::size_t N>
Bytes<N> high_first(std::uint64_t number) {
  Bytes<N> bytes{};
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, number >>= 8) *byte = number & 0xff;
  return bytes;
}

std::uint64_t number_in(std::span<const std::uint8_t> bytes) {
  std::uint64_t number = 0;
  for (const std::uint8_t byte : bytes) number = number << 8 | byte;
  return number;
}

Bytes<4> start_of(const PublicKey& key) { return {key[0], key[1], key[2], key[3]}; }

std::string text_to_sign(const PoolKey& pool, const Nonce& nonce, const os::IpAddress& from,
                         const Statement& statement) {
  return signed_text("beacon", pool, to_string(nonce).append(view(from)).append(view(bytes_of(statement))));
}

}  // namespace

void Beacon::seek(std::size_t place, const PublicKey& other) { sought.at(place) = start_of(other); }

bool Beacon::seeks(const PublicKey& other) const { return std::ranges::count(sought, start_of(other)) != 0; }

Beacons::Beacons(const PoolKey& pool, const SigningKey& self, const Random& random)
    : pool_(pool), key_(blake2b(signed_text("discovery", pool, ""))), self_(self), random_(random) {}

std::string Beacons::seal(Beacon beacon, const os::IpAddress& from, Instant now) const {
  Datagram datagram{.nonce = draw<sizeof(Nonce)>(random_)};
  const Statement statement{.time = high_first<8>(now.time_since_epoch().count()),
                            .device = self_.public_key(),
                            .port = high_first<2>(beacon.port),
                            .sought = beacon.sought};
  const auto plain =
      bytes_of(Plain{statement, self_.sign(text_to_sign(pool_, datagram.nonce, from, statement))});
  crypto_aead_xchacha20poly1305_ietf_encrypt(datagram.sealed.data(), nullptr, plain.data(), plain.size(),
                                             from.data(), from.size(), nullptr, datagram.nonce.data(),
                                             key_.data());
  return to_string(bytes_of(datagram));
}

std::optional<Beacon> Beacons::open(std::string_view bytes, const os::IpAddress& from, Instant now,
                                    const std::function<bool(const PublicKey&)>& is_member) {
  const auto whole = to_bytes<Bytes<kBeaconBytes>>(bytes);
  if (!whole) return std::nullopt;
  const auto [nonce, sealed] = std::bit_cast<Datagram>(*whole);
  Bytes<sizeof(Plain)> plain{};
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, sealed.data(), sealed.size(),
                                                 from.data(), from.size(), nonce.data(), key_.data()) != 0) {
    return std::nullopt;
  }
  const auto [statement, signature] = std::bit_cast<Plain>(plain);
  const Instant time{Millis(static_cast<std::int64_t>(number_in(statement.time)))};
  const auto stale = [&](Instant made) { return made < now - kLifetime || made > now + kLifetime; };
  std::erase_if(seen_, [&](const auto& entry) { return stale(entry.second); });
  if (statement.version != kVersion || stale(time) || seen_.contains(nonce) || seen_.size() == kMaxSeen ||
      statement.device == self_.public_key() || !is_member(statement.device) ||
      !verify(statement.device, text_to_sign(pool_, nonce, from, statement), view(signature))) {
    return std::nullopt;
  }
  seen_.emplace(nonce, time);
  return Beacon{statement.device, static_cast<std::uint16_t>(number_in(statement.port)), statement.sought};
}

}  // namespace waymark
