// A word is stemmed in its page's language, or in the usual one of its own script. A query has no language,
// so it tries each that the index holds.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace waymark {

enum class Language : std::uint8_t { none, english };  // And Snowball's others, below 32.
using Languages = std::uint32_t;                       // A bit for each.

inline Languages bit_of(Language language) { return Languages{1} << static_cast<int>(language); }

// From a sample of valid UTF-8; English if in doubt.
Language detect_language(std::string_view text);

// These take folded words.
std::string stem(std::string_view word, Language language = Language::english);

// The index's key for a word: a byte for the language, so that languages do not mix, and the stem.
using IndexTerms = absl::InlinedVector<std::string, 2>;

// Adds a word's terms for one of a page's words, or for a query's in each of `languages`. Stemmers need
// accents and typists drop them, so a word may have a term for each way.
void add_page_terms(std::string_view word, Language page, IndexTerms& terms);
void add_query_terms(std::string_view word, Languages languages, IndexTerms& terms);

// The key under which a page's host, its parent domains and its first folders are found: "example.org/docs".
std::string site_term(std::string_view site);
inline constexpr int kSiteFolders = 3;

inline Language language_of_term(std::string_view term) { return static_cast<Language>(term.front()); }

}  // namespace waymark
