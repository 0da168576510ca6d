// Reads several lexicons as one.
#pragma once

#include <algorithm>
#include <span>

#include "base/bytes.hpp"
#include "index/bits.hpp"
#include "index/lexicon.hpp"

namespace waymark {

class LexiconUnion {
 public:
  explicit LexiconUnion(std::vector<Lexicon::Cursor> cursors) : cursors_(std::move(cursors)) {}

  // Moves to the first key, and then to each later one. False after the last.
  bool next() {
    for (const Value& value : values_) cursors_[value.lexicon].next();
    values_.clear();
    for (std::size_t index = 0; index < cursors_.size(); ++index) {
      if (!cursors_[index]) continue;
      const int order = values_.empty() ? -1 : cursors_[index].key().compare(key());
      if (order < 0) values_.clear();
      if (order <= 0) values_.push_back({index, cursors_[index].value()});
    }
    return !values_.empty();
  }

  struct Value {
    std::size_t lexicon;
    std::string_view bytes;
  };

  std::string_view key() const { return cursors_[values_.front().lexicon].key(); }
  std::span<const Value> values() const { return values_; }

  // Of values that are varints.
  std::uint32_t total() const {
    std::uint64_t sum = 0;
    for (const Value& value : values_) {
      const std::uint8_t* at = byte_data(value.bytes);
      sum += read_varint(at);
    }
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(sum, ~0U));
  }

 private:
  std::vector<Lexicon::Cursor> cursors_;
  std::vector<Value> values_;
};

}  // namespace waymark
