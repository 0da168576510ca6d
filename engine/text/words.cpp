#include "text/words.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "base/bytes.hpp"
#include "text/scanner.hpp"

namespace waymark {
namespace {

constexpr std::int32_t kMaxWordBytes = 64;
constexpr std::size_t kMaxParts = 12;  // More make a random token, not a name.

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

bool is_ascii(std::string_view text) { return std::ranges::all_of(text, absl::ascii_isascii); }

std::string_view cut(std::string_view word, std::int32_t bytes) {
  if (std::ssize(word) <= bytes) return word;
  U8_SET_CP_START(byte_data(word), 0, bytes);
  return word.substr(0, bytes);
}

std::string normalized(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  check(status);
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  check(status);
  return normal;
}

std::string_view without_article(std::string_view word) {
  constexpr std::string_view kElided[] = {"all", "c",    "d",  "dall", "dell", "j", "l", "m",
                                          "n",   "nell", "qu", "s",    "sull", "t", "un"};
  const std::size_t mark = word.find('\'');
  const bool elided = mark != std::string_view::npos && word.size() - mark > 2 &&
                      std::ranges::binary_search(kElided, word.substr(0, mark));
  return elided ? word.substr(mark + 1) : word;
}

// Whether a new part starts at `at`, as in aB and ABcd.
bool is_hump(std::string_view word, std::size_t at) {
  const auto lower = [&](std::size_t index) {
    return index < word.size() && absl::ascii_islower(word[index]);
  };
  return absl::ascii_isupper(word[at]) &&
         (lower(at - 1) || (lower(at + 1) && lower(at + 2) && absl::ascii_isalnum(word[at - 1])));
}

bool turns_at(std::string_view word, std::size_t at) {
  return (absl::ascii_isdigit(word[at - 1]) && absl::ascii_isalpha(word[at])) ||
         (absl::ascii_isalpha(word[at - 1]) && absl::ascii_isdigit(word[at]));
}

// As in utf8 or i18n, but not in a hash.
bool mixes_in_a_number(std::string_view word) {
  int turns = 0;
  for (std::size_t at = 1; at < word.size(); ++at) turns += turns_at(word, at) ? 1 : 0;
  return turns == 1 || turns == 2;
}

}  // namespace

std::string fold(std::string_view word) {
  word = cut(word, 4 * kMaxWordBytes);
  std::string folded = is_ascii(word)
                           ? absl::AsciiStrToLower({word.data(), word.size()})
                           : absl::StrReplaceAll(normalized(icu::Normalizer2::getNFKCCasefoldInstance, word),
                                                 {{"\u2019", "'"}});
  const std::string_view kept = cut(without_article(folded), kMaxWordBytes);
  return kept.size() == folded.size() ? folded : std::string(kept);
}

std::string strip_accents(std::string word) {
  if (is_ascii(word)) return word;
  const std::string apart = normalized(icu::Normalizer2::getNFDInstance, word);
  word.clear();
  for (std::size_t at = 0; at < apart.size();) {
    const std::size_t start = at;
    UChar32 c = 0;
    U8_NEXT(byte_data(apart), at, apart.size(), c);
    // Accents, and the optional vowels of Hebrew and Arabic. The marks of other scripts are part of the
    // spelling.
    const bool accent =
        (c >= 0x300 && c <= 0x36f) || (c >= 0x591 && c <= 0x5c7) || (c >= 0x64b && c <= 0x652);
    if (!accent) word.append(apart, start, at - start);
  }
  return absl::StrReplaceAll(normalized(icu::Normalizer2::getNFCInstance, word),
                             {{"ø", "o"}, {"ł", "l"}, {"đ", "d"}, {"ı", "i"}, {"æ", "ae"}, {"œ", "oe"}});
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

absl::InlinedVector<std::string_view, 4> identifier_parts(std::string_view word) {
  absl::InlinedVector<std::string_view, 4> parts;
  std::size_t start = 0;
  std::size_t cuts = 0;
  const bool numbered = mixes_in_a_number(word);
  const auto end_part = [&](std::size_t end) {
    if (end - start > 1 || (end > start && absl::ascii_isdigit(word[start])))
      parts.push_back(word.substr(start, end - start));
    cuts += end > start ? 1 : 0;
  };
  for (std::size_t at = 1; at < word.size() && cuts <= kMaxParts; ++at) {
    const bool joiner = word[at] == '_' || word[at] == ':' || word[at] == '+';
    if (!joiner && !is_hump(word, at) && !(numbered && turns_at(word, at))) continue;
    end_part(at);
    start = joiner ? at + 1 : at;
  }
  if (start == 0 || cuts > kMaxParts) return {};
  end_part(word.size());
  return parts;
}

std::vector<std::string_view> split_unspaced(std::string_view run) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaker(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer text(utext_openUTF8(nullptr, run.data(), std::ssize(run), &status));
  check(status);
  breaker->setText(text.getAlias(), status);
  std::vector<std::string_view> words;
  for (std::int32_t start = breaker->first(), end = 0; (end = breaker->next()) != icu::BreakIterator::DONE;
       start = end) {
    words.push_back(run.substr(start, end - start));
  }
  return words;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  const auto add = [&](std::string_view word) { words.push_back(strip_accents(fold(word))); };
  WordScanner scanner(text);
  const char* run = nullptr;
  while (const std::optional<Word> word = scanner.next()) {
    if (word->unspaced) {
      if (run == nullptr) run = word->begin();
      if (word->next.empty())
        std::ranges::for_each(split_unspaced({std::exchange(run, nullptr), word->end()}), add);
    } else if (word->text.find(':') == std::string_view::npos) {
      add(word->text);
    } else {
      std::ranges::for_each(identifier_parts(word->text), add);
    }
  }
  return words;
}

}  // namespace waymark
