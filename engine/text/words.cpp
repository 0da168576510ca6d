#include "text/words.hpp"

#include <libstemmer.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "base/bytes.hpp"

namespace waymark {
namespace {

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

icu::UnicodeString fold(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* casefold = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* decompose = icu::Normalizer2::getNFDInstance(status);
  check(status);
  const icu::UnicodeString apart = decompose->normalize(icu::UnicodeString::fromUTF8(text), status);
  icu::UnicodeString plain;
  for (std::int32_t at = 0; at < apart.length(); ++at) {
    const char16_t unit = apart[at];
    // Only this block holds mere accents; the marks of other scripts are part of the spelling.
    if (unit >= u'\u0300' && unit <= u'\u036f') continue;
    plain.append(unit == u'\u2019' ? u'\'' : unit);
  }
  icu::UnicodeString folded = casefold->normalize(plain, status);
  check(status);
  return folded;
}

icu::BreakIterator& word_breaker() {
  thread_local const std::unique_ptr<icu::BreakIterator> breaker = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> made(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    check(status);
    return made;
  }();
  return *breaker;
}

// How many of the characters after a word belong to it, as in "c++", "g++" and "f#".
std::int32_t language_suffix(const icu::UnicodeString& text, std::int32_t start, std::int32_t end) {
  if (text[end] == u'+' && text[end + 1] == u'+') return 2;
  return end - start == 1 && text[end] == u'#' ? 1 : 0;
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  const icu::UnicodeString folded = fold(text);
  icu::BreakIterator& breaker = word_breaker();
  breaker.setText(folded);
  std::vector<std::string> words;
  for (std::int32_t start = breaker.first(), end = 0; (end = breaker.next()) != icu::BreakIterator::DONE;
       start = end) {
    if (breaker.getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    folded.tempSubStringBetween(start, end + language_suffix(folded, start, end))
        .toUTF8String(words.emplace_back());
  }
  return words;
}

std::string stem(std::string_view word) {
  thread_local const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new("english", nullptr), sb_stemmer_delete);
  const sb_symbol* letters = sb_stemmer_stem(stemmer.get(), byte_data(word), static_cast<int>(word.size()));
  if (letters == nullptr) throw std::bad_alloc();
  return {letters, letters + sb_stemmer_length(stemmer.get())};
}

bool is_stop_word(std::string_view word) {
  // Sorted. Negations are absent: they change the need.
  static constexpr std::string_view kStopWords[] = {
      "a",     "about", "am",    "an",   "and",   "are", "as",   "at",   "be",     "by",    "can",
      "did",   "do",    "does",  "for",  "from",  "has", "have", "how",  "i",      "in",    "into",
      "is",    "it",    "its",   "me",   "my",    "of",  "on",   "or",   "should", "that",  "the",
      "their", "there", "these", "this", "to",    "was", "were", "what", "when",   "where", "which",
      "who",   "why",   "will",  "with", "would", "you", "your"};
  static_assert(std::ranges::is_sorted(kStopWords));
  return std::ranges::binary_search(kStopWords, word);
}

}  // namespace waymark
