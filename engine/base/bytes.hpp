// Fixed-size byte strings, hashing and randomness. Bytes of varying length are a std::string.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace waymark {

template <std::size_t N>
using Bytes = std::array<std::uint8_t, N>;

template <std::size_t N>
std::string_view view(const Bytes<N>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), N};
}

template <std::size_t N>
std::string to_string(const Bytes<N>& bytes) {
  return std::string(view(bytes));
}

// Empty unless `text` has exactly the size of `Fixed`.
template <class Fixed>
std::optional<Fixed> to_bytes(std::string_view text) {
  Fixed bytes{};
  if (text.size() != bytes.size()) return std::nullopt;
  std::ranges::copy(text, bytes.begin());
  return bytes;
}

inline const std::uint8_t* byte_data(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

Bytes<32> blake2b(std::string_view data);

// The first N bytes of BLAKE2b-256.
template <std::size_t N>
Bytes<N> digest(std::string_view data) {
  Bytes<N> bytes{};
  std::copy_n(blake2b(data).begin(), N, bytes.begin());
  return bytes;
}

std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view digits);

// Fills its argument. Keys are made from it, so only simulations pass a seeded one.
using Random = std::function<void(std::span<std::uint8_t>)>;
Random system_random();
Random seeded_random(std::uint64_t seed);

template <std::size_t N>
Bytes<N> draw(const Random& random) {
  Bytes<N> bytes{};
  random(bytes);
  return bytes;
}

std::uint64_t draw_below(const Random& random, std::uint64_t bound);

}  // namespace waymark
