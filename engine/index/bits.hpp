// Reading and writing bits, lowest first. A reader may touch the 8 bytes after its data.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/vectors.hpp"

namespace waymark {

template <class Value>
Value load(const std::uint8_t* at) {
  Value value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class Value>
void append(std::string& out, const Value& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void append_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

inline std::uint32_t read_varint(const std::uint8_t*& at) {
  std::uint32_t value = *at & 0x7f;
  for (int shift = 7; *at++ >= 0x80; shift += 7) value |= std::uint32_t{*at & 0x7fU} << shift;
  return value;
}

inline void prefetch(const void* start, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 64) __builtin_prefetch(static_cast<const char*>(start) + at);
}

inline std::uint32_t bytes_for(std::uint32_t bits) { return (bits + 7) / 8; }

inline std::uint32_t read_bits(const std::uint8_t* bits, std::uint32_t at, std::uint32_t width) {
  return static_cast<std::uint32_t>((load<std::uint64_t>(bits + at / 8) >> (at % 8)) &
                                    ((std::uint64_t{1} << width) - 1));
}

// Where the set bit with `rank` others below it is. From Vigna, "Broadword implementation of rank/select
// queries" (2008): the byte by comparing eight running counts at once, and the rest from a table.
inline std::uint32_t select_in_word(std::uint64_t word, std::uint32_t rank) {
#if defined(__x86_64__)
  if (kHasFastDeposit) {
    std::uint64_t bit = 0;
    asm("pdep %2, %1, %0" : "=r"(bit) : "r"(std::uint64_t{1} << rank), "r"(word));
    return std::countr_zero(bit);
  }
#endif
  static constexpr auto kInByte = [] {
    std::array<std::uint8_t, 2048> table{};
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (unsigned rest = byte, below = 0; rest != 0; rest &= rest - 1) {
        table[below++ * 256 + byte] = static_cast<std::uint8_t>(std::countr_zero(rest));
      }
    }
    return table;
  }();
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::uint64_t counts = word - ((word >> 1) & 0x55 * kOnes);
  counts = (counts & 0x33 * kOnes) + ((counts >> 2) & 0x33 * kOnes);
  counts = ((counts + (counts >> 4)) & 0x0f * kOnes) * kOnes;
  const std::uint32_t shift = 8 * std::popcount(((rank * kOnes | 0x80 * kOnes) - counts) & 0x80 * kOnes);
  const std::uint64_t passed = ((counts << 8) >> shift) & 0xff;
  return shift + kInByte[(rank - passed) * 256 + ((word >> shift) & 0xff)];
}

// Walks over the set bits, or the clear ones. The bit that is asked for must exist.
template <bool kSet>
class BitCursor {
 public:
  BitCursor() = default;
  explicit BitCursor(const std::uint8_t* bits, std::uint32_t from = 0) : bits_(bits), base_(from / 8 * 8) {
    word_ = read() & (~std::uint64_t{0} << (from % 8));
  }

  std::uint32_t next() {
    while (word_ == 0) advance();
    const std::uint32_t at = base_ + std::countr_zero(word_);
    word_ &= word_ - 1;
    return at;
  }

  // Passes `count` bits, and returns the place after the last of them.
  std::uint32_t pass(std::uint32_t count) {
    for (std::uint32_t here = 0; (here = std::popcount(word_)) < count; advance()) count -= here;
    const std::uint32_t last = select_in_word(word_, count - 1);
    word_ &= ~std::uint64_t{1} << last;
    return base_ + last + 1;
  }

 private:
  std::uint64_t read() const {
    const auto word = load<std::uint64_t>(bits_ + base_ / 8);
    return kSet ? word : ~word;
  }

  void advance() {
    base_ += 64;
    word_ = read();
  }

  const std::uint8_t* bits_ = nullptr;
  std::uint32_t base_ = 0;
  std::uint64_t word_ = 0;
};

// Appends a known number of bits to a string, in whole bytes.
class BitWriter {
 public:
  BitWriter(std::string& out, std::uint32_t bits) : out_(out), end_(out.size() + bytes_for(bits)) {
    out.resize(end_ + 8);
    at_ = out.data() + end_ - bytes_for(bits);
  }
  BitWriter(const BitWriter&) = delete;
  BitWriter& operator=(const BitWriter&) = delete;
  ~BitWriter() { out_.resize(end_); }

  // The lowest `width` bits of the value.
  void put(std::uint32_t value, std::uint32_t width) {
    word_ |= (value & ((std::uint64_t{1} << width) - 1)) << used_;
    std::memcpy(at_, &word_, sizeof word_);
    used_ += width;
    at_ += used_ / 8;
    word_ >>= used_ / 8 * 8;
    used_ %= 8;
  }

  // That many clear bits, and a set one.
  void put_unary(std::uint32_t value) {
    for (; value >= 32; value -= 32) put(0, 32);
    put(std::uint32_t{1} << value, value + 1);
  }

 private:
  std::string& out_;
  std::size_t end_;
  char* at_ = nullptr;
  std::uint64_t word_ = 0;
  std::uint32_t used_ = 0;
};

}  // namespace waymark
