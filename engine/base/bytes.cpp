#include "base/bytes.hpp"

#include <absl/strings/escaping.h>
#include <sodium.h>

#include <bit>
#include <cstdlib>
#include <memory>
#include <random>

namespace waymark {

Bytes<32> blake2b(std::string_view data) {
  static const bool ready = sodium_init() >= 0;  // Selects the fastest code for this processor.
  if (!ready) std::abort();
  Bytes<32> hash{};
  crypto_generichash(hash.data(), hash.size(), byte_data(data), data.size(), nullptr, 0);
  return hash;
}

std::string to_hex(std::string_view bytes) { return absl::BytesToHexString({bytes.data(), bytes.size()}); }

std::string from_hex(std::string_view digits) {
  return absl::HexStringToBytes({digits.data(), digits.size()});
}

Random system_random() {
  if (sodium_init() < 0) std::abort();
  return [](std::span<std::uint8_t> bytes) { randombytes_buf(bytes.data(), bytes.size()); };
}

Random seeded_random(std::uint64_t seed) {
  return [generator = std::make_shared<std::mt19937_64>(seed)](std::span<std::uint8_t> bytes) {
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>((*generator)());
  };
}

std::uint64_t draw_below(const Random& random, std::uint64_t bound) {
  return std::bit_cast<std::uint64_t>(draw<8>(random)) % bound;
}

}  // namespace waymark
