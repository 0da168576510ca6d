// The datagram of local discovery. To anyone who lacks the pool's id it is random bytes of one size, whatever
// it says. docs/networks.md has the format.
#pragma once

#include <map>

#include "base/time.hpp"
#include "os/ip_socket.hpp"
#include "pool/content.hpp"

namespace waymark {

inline constexpr std::size_t kBeaconBytes = 179;
inline constexpr std::size_t kMaxSought = 8;

// A question, which seeks devices, or an answer, which has a port.
struct Beacon {
  PublicKey device{};  // The sender.
  std::uint16_t port = 0;
  std::array<Bytes<4>, kMaxSought> sought{};  // The starts of their keys.

  void seek(std::size_t place, const PublicKey& other);
  bool seeks(const PublicKey& other) const;
};

// Any reaction to a beacon shows that a member is there. So one counts only from the address that it was made
// for, within two minutes, and once.
class Beacons {
 public:
  Beacons(const PoolKey& pool, const SigningKey& self, const Random& random);

  // Fills in the device.
  std::string seal(Beacon beacon, const os::IpAddress& from, Instant now) const;
  // Empty unless it counts, and another device, which `is_member` accepts, has signed it.
  std::optional<Beacon> open(std::string_view bytes, const os::IpAddress& from, Instant now,
                             const std::function<bool(const PublicKey&)>& is_member);

 private:
  PoolKey pool_;
  Bytes<32> key_;
  const SigningKey& self_;
  const Random& random_;
  std::map<Bytes<24>, Instant> seen_;  // By nonce, with the time in each.
};

}  // namespace waymark
