#include "sharing/vocabulary.hpp"

#include <absl/strings/ascii.h>

#include "text/scanner.hpp"
#include "text/stems.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

constexpr std::string_view kEndings[] = {"s", "es", "'s", "d", "ed", "ing"};

}  // namespace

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
  const auto has_as = [&](const std::string& other) {
    return words_.contains(other) && stem(other) == stem(word);
  };
  for (const std::string_view ending : kEndings) {
    if (has_as(word + std::string(ending))) return word;
    std::string bare = word.substr(0, word.size() - ending.size());
    if (word.ends_with(ending) && has_as(bare)) return bare;
  }
  return std::nullopt;
}

}  // namespace waymark
