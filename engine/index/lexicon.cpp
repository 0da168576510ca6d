#include "index/lexicon.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "index/bits.hpp"

namespace waymark {
namespace {

constexpr std::size_t kGroup = 16;
constexpr std::size_t kUsualGroupBytes = 320;

std::uint64_t prefix_of(std::string_view key) {
  std::uint64_t prefix = 0;
  key.copy(reinterpret_cast<char*>(&prefix), sizeof prefix);
  return __builtin_bswap64(prefix);
}

std::size_t common_prefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// An entry is three sizes, the end of its key, and its value.
struct Entry {
  std::size_t shared;
  std::string_view suffix;
  std::string_view value;

  explicit Entry(const char* at)
      : shared(static_cast<std::uint8_t>(at[0])),
        suffix(at + 3, static_cast<std::uint8_t>(at[1])),
        value(suffix.data() + suffix.size(), static_cast<std::uint8_t>(at[2])) {}
  const char* end() const { return value.data() + value.size(); }
};

}  // namespace

void LexiconWriter::add(std::string_view key, std::string_view value) {
  if (count_++ % kGroup == 0) {
    append(prefixes_, prefix_of(key));
    append(offsets_, static_cast<std::uint32_t>(entries_.size()));
    key_.clear();
  }
  const std::size_t shared = common_prefix(key_, key);
  for (const std::size_t size : {shared, key.size() - shared, value.size()})
    entries_ += static_cast<char>(size);
  entries_.append(key.substr(shared)).append(value);
  key_ = key;
}

std::string LexiconWriter::finish() && {
  entries_.append(prefixes_).append(offsets_);
  append(entries_, static_cast<std::uint32_t>(offsets_.size() / 4));
  return std::move(entries_);
}

Lexicon::Lexicon(std::string_view bytes) : groups_(load<std::uint32_t>(byte_data(bytes) + bytes.size() - 4)) {
  entries_ = bytes.substr(0, bytes.size() - 4 - 12 * groups_);
  prefixes_ = byte_data(bytes) + entries_.size();
  offsets_ = prefixes_ + 8 * groups_;
}

// The start of the last group whose first key is not above this one, or of the first group.
const char* Lexicon::group_before(std::string_view key) const {
  const auto start = [&](std::size_t group) {
    return entries_.data() + load<std::uint32_t>(offsets_ + 4 * group);
  };
  const std::uint64_t prefix = prefix_of(key);
  std::size_t group = 0;
  for (std::size_t left = groups_; left > 1; left -= left / 2) {
    const std::size_t middle = group + left / 2;
    __builtin_prefetch(prefixes_ + 8 * (group + left / 4));
    __builtin_prefetch(prefixes_ + 8 * (middle + left / 4));
    __builtin_prefetch(offsets_ + 4 * middle);
    const auto there = load<std::uint64_t>(prefixes_ + 8 * middle);
    if (there == prefix) [[unlikely]] {
      if (Entry(start(middle)).suffix <= key) group = middle;
    }
    group = there < prefix ? middle : group;
  }
  return groups_ == 0 ? entries_.data() : start(group);
}

std::optional<std::string_view> Lexicon::find(std::string_view key) const {
  // No key is put together: an entry that shares more with the one before than that did with `key` is also
  // below.
  std::size_t matched = 0;
  const char* at = group_before(key);
  prefetch(at, kUsualGroupBytes);
  for (std::size_t left = kGroup; left > 0 && at != entries_.data() + entries_.size(); --left) {
    const Entry entry(at);
    at = entry.end();
    if (entry.shared > matched) continue;
    if (entry.shared < matched) break;
    const std::size_t common = common_prefix(entry.suffix, key.substr(matched));
    matched += common;
    if (matched == key.size())
      return common == entry.suffix.size() ? std::optional(entry.value) : std::nullopt;
    if (common < entry.suffix.size() &&
        static_cast<std::uint8_t>(entry.suffix[common]) > static_cast<std::uint8_t>(key[matched]))
      break;
  }
  return std::nullopt;
}

Lexicon::Cursor Lexicon::from(std::string_view key) const {
  Cursor cursor(group_before(key), entries_.data() + entries_.size());
  while (cursor && cursor.key() < key) cursor.next();
  return cursor;
}

void Lexicon::skip(Cursor& cursor, std::size_t bytes) const {
  std::string start(cursor.key().substr(0, bytes));
  for (std::size_t step = 0; step < kGroup; ++step) {
    cursor.next();
    if (!cursor || !cursor.key().starts_with(start)) return;
  }
  cursor = from(start + '\xff');  // No UTF-8 has that byte.
}

void Lexicon::Cursor::next() {
  value_ = {};
  if (at_ == end_) return;
  const Entry entry(at_);
  key_size_ = entry.shared + entry.suffix.copy(key_.data() + entry.shared, entry.suffix.size());
  value_ = entry.value;
  at_ = entry.end();
}

}  // namespace waymark
