#include "pool/key_tree.hpp"

namespace waymark {
namespace {

constexpr std::size_t kDigits = 2 * sizeof(RecordKey);

RecordKey padded(const Prefix& prefix, int filler) {
  RecordKey key{};
  for (std::size_t at = 0; at < kDigits; ++at) {
    key[at / 2] = static_cast<std::uint8_t>(key[at / 2] << 4 | (at < prefix.size() ? prefix[at] : filler));
  }
  return key;
}

char digit(const RecordKey& key, std::size_t at) {
  return static_cast<char>(at % 2 == 0 ? key[at / 2] >> 4 : key[at / 2] & 15);
}

}  // namespace

bool is_prefix(std::string_view text) {
  return text.size() <= kDigits && std::ranges::all_of(text, [](unsigned char c) { return c < kFanout; });
}

Prefix shelf_prefix(Shelf shelf) { return {0, static_cast<char>(shelf)}; }

RecordKey highest_key(const Prefix& prefix) { return padded(prefix, 15); }

std::vector<StoredKey> KeyTree::keys(const Prefix& prefix, std::int64_t limit) const {
  std::vector<StoredKey> found;
  db_.each<RecordKey, std::int64_t>(
      "SELECT key, id FROM records WHERE pool = ? AND key BETWEEN ? AND ? AND NOT withheld "
      "ORDER BY key LIMIT ?",
      [&](const RecordKey& key, std::int64_t row) { found.push_back({key, row}); }, pool_, padded(prefix, 0),
      highest_key(prefix), limit);
  return found;
}

// NOLINTNEXTLINE(misc-no-recursion): a key has kDigits digits.
std::optional<KeyTree::Hash> KeyTree::summarize(const Prefix& prefix) {
  std::string text;
  if (!inner_.contains(prefix)) {
    const std::vector<StoredKey> some = keys(prefix, kLeafKeys + 1);
    if (some.empty()) return std::nullopt;
    if (some.size() <= kLeafKeys) {
      for (const StoredKey& stored : some) text += view(stored.key);
      return digest<16>('L' + text);
    }
    deepest_ = std::max(deepest_, prefix.size());
  }
  char next = 0;
  for (Child& child : inner_[prefix]) {
    if (!child.known) child = {true, summarize(prefix + next)};
    text += view(child.hash.value_or(Hash()));
    ++next;
  }
  return digest<16>('I' + text);
}

std::string KeyTree::hash(const Prefix& prefix) {
  const std::optional<Hash> summary = summarize(prefix);
  return summary ? to_string(*summary) : "";
}

bool KeyTree::is_inner(const Prefix& prefix) {
  summarize(prefix);
  return inner_.contains(prefix);
}

void KeyTree::touch(const RecordKey& key) {
  for (Prefix prefix; prefix.size() <= deepest_; prefix += digit(key, prefix.size())) {
    if (const auto branch = inner_.find(prefix); branch != inner_.end()) {
      branch->second.at(digit(key, prefix.size())).known = false;
    }
  }
}

// Any branch above it may have become a leaf.
void KeyTree::drop(const RecordKey& key) {
  for (Prefix prefix; prefix.size() <= deepest_; prefix += digit(key, prefix.size())) inner_.erase(prefix);
}

}  // namespace waymark
