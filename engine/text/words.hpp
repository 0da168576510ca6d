// The forms in which words are compared.
#pragma once

#include <absl/container/inlined_vector.h>

#include <string>
#include <string_view>
#include <vector>

namespace waymark {

// In lower case and compatibility form, without an elided article as in "l'eau", and cut to 64 bytes.
std::string fold(std::string_view word);

// Takes a folded word.
std::string strip_accents(std::string word);
bool is_stop_word(std::string_view word);

// "get", "Element", "By" and "Id" for getElementById, "utf" and "8" for utf8, and nothing for an ordinary
// word. Single letters are left out.
absl::InlinedVector<std::string_view, 4> identifier_parts(std::string_view word);

// Cuts a run of Chinese, Japanese, Thai and the like into words, by ICU's dictionaries.
std::vector<std::string_view> split_unspaced(std::string_view run);

// The words of `text` in order, folded and without accents.
std::vector<std::string> split_words(std::string_view text);

}  // namespace waymark
