#include "sharing/vocabulary.hpp"

#include <absl/strings/ascii.h>

#include <tuple>

#include "text/scanner.hpp"
#include "text/stems.hpp"
#include "text/words.hpp"

namespace waymark {

bool is_unspaced(std::string_view word) { return WordScanner(word).next().value_or(Word()).unspaced; }

Vocabulary::Vocabulary(std::string_view text) : text_(absl::AsciiStrToLower(std::string(text))) {
  const auto add = [&](std::string_view word) {
    std::string spelling = fold(word);
    Entry& entry = words_[strip_accents(spelling)];
    if (entry.count++ == 0) entry.spelling = std::move(spelling);
  };
  WordScanner scanner(text);
  while (const std::optional<Word> word = scanner.next()) {
    if (word->unspaced) continue;
    add(word->text);
    for (const std::string_view part : identifier_parts(word->text)) add(part);
  }
}

std::size_t Vocabulary::count(const std::string& word) const {
  if (!is_unspaced(word)) {
    const auto entry = words_.find(word);
    return entry == words_.end() ? 0 : entry->second.count;
  }
  std::size_t found = 0;
  for (std::size_t at = text_.find(word); at != std::string::npos; at = text_.find(word, at + word.size()))
    ++found;
  return found;
}

bool Vocabulary::quotes(std::string_view characters) const {
  return text_.find(absl::AsciiStrToLower(std::string(characters))) != std::string::npos;
}

std::optional<std::string> Vocabulary::shared_form(const std::string& word) const {
  if (is_unspaced(word)) return has(word) ? std::optional(word) : std::nullopt;
  if (const auto entry = words_.find(word); entry != words_.end()) return entry->second.spelling;
  // Few words start alike, and stemming all of a long page is slow.
  const std::string root = stem(word);
  const std::string_view start = std::string_view(root).substr(0, 2);
  const Entry* best = nullptr;
  for (const auto& [other, entry] : words_) {
    if (!other.starts_with(start) || is_stop_word(other) || stem(other) != root) continue;
    if (best == nullptr || std::tie(best->count, entry.spelling) < std::tie(entry.count, best->spelling))
      best = &entry;
  }
  return best == nullptr ? std::nullopt : std::optional(best->spelling);
}

}  // namespace waymark
