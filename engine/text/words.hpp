#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace waymark {

// The words of `text` in order, in lower case and without accents. "c++" and "c#" keep their endings.
std::vector<std::string> split_words(std::string_view text);

// These take a word from split_words.
std::string stem(std::string_view word);
bool is_stop_word(std::string_view word);

}  // namespace waymark
