#include "text/stems.hpp"

#include <absl/strings/ascii.h>
#include <libstemmer.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <cstdio>  // CLD2's header needs it.
#include <memory>

#include "base/bytes.hpp"
#include "text/clean.hpp"
#include "text/words.hpp"

// clang-format off
#include <cld2/public/compact_lang_det.h>
// clang-format on

namespace waymark {
namespace {

constexpr std::size_t kGlanceBytes = 256;
constexpr std::size_t kSampleBytes = 4096;
constexpr int kLeastPercent = 60;
constexpr double kLeastScore = 500;  // CLD2's, for a kilobyte.
constexpr std::size_t kLeastSampleBytes = 40;

struct Stemmer {
  const char* code;  // ISO 639-1, which both Snowball and CLD2 use.
  UScriptCode script;
};

// By Language. The first of a script is its usual one.
constexpr Stemmer kStemmers[] = {
    {"", USCRIPT_INVALID_CODE}, {"en", USCRIPT_LATIN},      {"ca", USCRIPT_LATIN},    {"da", USCRIPT_LATIN},
    {"de", USCRIPT_LATIN},      {"es", USCRIPT_LATIN},      {"eu", USCRIPT_LATIN},    {"fi", USCRIPT_LATIN},
    {"fr", USCRIPT_LATIN},      {"ga", USCRIPT_LATIN},      {"hu", USCRIPT_LATIN},    {"id", USCRIPT_LATIN},
    {"it", USCRIPT_LATIN},      {"lt", USCRIPT_LATIN},      {"nl", USCRIPT_LATIN},    {"no", USCRIPT_LATIN},
    {"pt", USCRIPT_LATIN},      {"ro", USCRIPT_LATIN},      {"sv", USCRIPT_LATIN},    {"tr", USCRIPT_LATIN},
    {"ru", USCRIPT_CYRILLIC},   {"sr", USCRIPT_CYRILLIC},   {"ar", USCRIPT_ARABIC},   {"el", USCRIPT_GREEK},
    {"hi", USCRIPT_DEVANAGARI}, {"ne", USCRIPT_DEVANAGARI}, {"hy", USCRIPT_ARMENIAN}, {"ta", USCRIPT_TAMIL}};
static_assert(std::size(kStemmers) <= 32);

const Stemmer& stemmer_of(Language language) { return kStemmers[static_cast<std::size_t>(language)]; }

template <class Fits>
Language first_language(Fits fits) {
  const Stemmer* found = std::find_if(std::begin(kStemmers), std::end(kStemmers), fits);
  return found == std::end(kStemmers) ? Language::none : static_cast<Language>(found - kStemmers);
}

// None for a word that has a digit.
Language usual_language(std::string_view word) {
  if (word.empty() || std::ranges::any_of(word, absl::ascii_isdigit)) return Language::none;
  if (absl::ascii_isalpha(word.front())) return Language::english;
  UChar32 c = 0;
  std::size_t at = 0;
  U8_NEXT(byte_data(word), at, word.size(), c);
  UErrorCode status = U_ZERO_ERROR;
  return first_language(
      [script = uscript_getScript(c, &status)](const Stemmer& s) { return s.script == script; });
}

void add_term(std::string_view word, Language language, IndexTerms& terms) {
  std::string term = static_cast<char>(language) + strip_accents(stem(word, language));
  term.erase(std::remove(term.begin() + 1, term.end(), '\''), term.end());
  if (std::ranges::find(terms, term) == terms.end()) terms.push_back(std::move(term));
}

void add_terms(std::string_view word, Language language, IndexTerms& terms) {
  // So user_id, user::id and userId are one word.
  std::string joined(word);
  std::erase_if(joined, [](char c) { return c == '_' || c == ':'; });
  add_term(joined, language, terms);
  if (const std::string plain = strip_accents(joined); plain != joined) add_term(plain, language, terms);
}

struct Guess {
  std::string_view code = "en";
  bool reliable = false;
  int percent = 0;  // Of the text.
  double score = 0;
};

Guess sample(std::string_view text, std::size_t bytes) {
  const std::string clean = clean_text(text, bytes);
  Guess guess;
  if (clean.size() < kLeastSampleBytes) return guess;
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  int letters = 0;
  int valid = 0;
  CLD2::ExtDetectLanguageSummaryCheckUTF8(clean.data(), static_cast<int>(clean.size()), true, nullptr, 0,
                                          languages.data(), percents.data(), scores.data(), nullptr, &letters,
                                          &guess.reliable, &valid);
  return {CLD2::LanguageCode(languages[0]), guess.reliable, percents[0], scores[0]};
}

bool is_english(const Guess& guess) { return guess.code == "en"; }

}  // namespace

Language detect_language(std::string_view text) {
  // Away from the start, where menus and headers are.
  const std::size_t start =
      text.size() > 2 * kGlanceBytes ? std::min(text.find(' ', text.size() / 4), text.size() / 2) : 0;
  // Code and lists of names pass for any language at a glance, and each language in the index costs every
  // query.
  if (is_english(sample(text.substr(start), kGlanceBytes))) return Language::english;
  const Guess guess = sample(text, kSampleBytes);
  const Language language =
      first_language([&](const Stemmer& stemmer) { return stemmer.code == guess.code; });
  const bool sure = guess.reliable && guess.percent >= kLeastPercent && guess.score >= kLeastScore;
  return sure && language != Language::none ? language : Language::english;
}

std::string stem(std::string_view word, Language language) {
  if (language == Language::none) return std::string(word);
  struct Delete {
    void operator()(sb_stemmer* stemmer) const { sb_stemmer_delete(stemmer); }
  };
  thread_local std::array<std::unique_ptr<sb_stemmer, Delete>, std::size(kStemmers)> stemmers;
  auto& stemmer = stemmers[static_cast<std::size_t>(language)];
  if (!stemmer) stemmer.reset(sb_stemmer_new(stemmer_of(language).code, nullptr));
  const sb_symbol* letters =
      stemmer ? sb_stemmer_stem(stemmer.get(), byte_data(word), static_cast<int>(word.size())) : nullptr;
  if (letters == nullptr) throw std::bad_alloc();
  return {letters, letters + sb_stemmer_length(stemmer.get())};
}

void add_page_terms(std::string_view word, Language page, IndexTerms& terms) {
  const Language usual = usual_language(word);
  add_terms(word, stemmer_of(page).script == stemmer_of(usual).script ? page : usual, terms);
}

void add_query_terms(std::string_view word, Languages languages, IndexTerms& terms) {
  const UScriptCode script = stemmer_of(usual_language(word)).script;
  for (; languages != 0; languages &= languages - 1) {
    const auto language = static_cast<Language>(std::countr_zero(languages));
    if (stemmer_of(language).script == script) add_terms(word, language, terms);
  }
}

// No word has a slash.
std::string site_term(std::string_view site) {
  return std::string{static_cast<char>(Language::none), '/'} +
         absl::AsciiStrToLower({site.data(), site.size()});
}

}  // namespace waymark
