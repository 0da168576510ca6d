#include "pool/keys.hpp"

#include <sodium.h>

namespace waymark {

SigningKey::SigningKey(const Seed& seed) {
  crypto_sign_seed_keypair(public_.data(), secret_.data(), seed.data());
}

Signature SigningKey::sign(std::string_view message) const {
  Signature signature{};
  crypto_sign_detached(signature.data(), nullptr, byte_data(message), message.size(), secret_.data());
  return signature;
}

CurveKey SigningKey::curve_secret() const {
  CurveKey secret{};
  crypto_sign_ed25519_sk_to_curve25519(secret.data(), secret_.data());
  return secret;
}

bool verify(const PublicKey& key, std::string_view message, std::string_view signature) {
  return signature.size() == crypto_sign_BYTES &&
         crypto_sign_verify_detached(byte_data(signature), byte_data(message), message.size(), key.data()) ==
             0;
}

std::optional<CurveKey> curve_key(const PublicKey& key) {
  CurveKey converted{};
  if (crypto_sign_ed25519_pk_to_curve25519(converted.data(), key.data()) != 0) return std::nullopt;
  return converted;
}

}  // namespace waymark
