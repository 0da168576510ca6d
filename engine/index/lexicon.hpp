// A sorted map of short strings, read in place. Keys share prefixes within groups of 16, and a lookup
// searches an array of each group's first 8 bytes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace waymark {

inline constexpr std::size_t kMaxKeyBytes = 255;  // And of a value.

class LexiconWriter {
 public:
  // In ascending order of keys.
  void add(std::string_view key, std::string_view value);
  std::string finish() &&;

 private:
  std::string entries_;
  std::string prefixes_;
  std::string offsets_;
  std::string key_;
  std::size_t count_ = 0;
};

class Lexicon {
 public:
  Lexicon() = default;
  explicit Lexicon(std::string_view bytes);

  class Cursor {
   public:
    explicit operator bool() const { return value_.data() != nullptr; }
    std::string_view key() const { return {key_.data(), key_size_}; }
    std::string_view value() const { return value_; }
    void next();

   private:
    friend class Lexicon;
    Cursor(const char* at, const char* end) : at_(at), end_(end) { next(); }

    const char* at_;
    const char* end_;
    std::array<char, kMaxKeyBytes> key_;
    std::size_t key_size_ = 0;
    std::string_view value_;
  };

  // At the first key that is not below this one.
  Cursor from(std::string_view key) const;
  // Moves the cursor past the keys that share its first bytes.
  void skip(Cursor& cursor, std::size_t bytes) const;
  std::optional<std::string_view> find(std::string_view key) const;

 private:
  const char* group_before(std::string_view key) const;

  std::string_view entries_;
  const std::uint8_t* prefixes_ = nullptr;
  const std::uint8_t* offsets_ = nullptr;
  std::size_t groups_ = 0;
};

}  // namespace waymark
