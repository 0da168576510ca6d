#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"

namespace waymark {

using Seed = Bytes<32>;
using PublicKey = Bytes<32>;  // Ed25519.
using Signature = Bytes<64>;
using CurveKey = Bytes<32>;  // X25519, as ZeroMQ's CURVE takes it.

class SigningKey {
 public:
  explicit SigningKey(const Seed& seed);

  const PublicKey& public_key() const { return public_; }
  Signature sign(std::string_view message) const;
  CurveKey curve_secret() const;

 private:
  PublicKey public_{};
  Bytes<64> secret_{};
};

bool verify(const PublicKey& key, std::string_view message, std::string_view signature);

// Empty if `key` is not a point of the curve.
std::optional<CurveKey> curve_key(const PublicKey& key);

}  // namespace waymark
