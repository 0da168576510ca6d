// Cuts text into words, each of which takes one position in the index.
//
// An identifier such as std::vector, SSL_ERROR, 3.14 or c++ is one word. Where a script has no spaces, each
// character is one: a dictionary would cut a name differently from one sentence to the next, and a phrase
// would then miss it.
#pragma once

#include <optional>
#include <string_view>

namespace waymark {

struct Word {
  std::string_view text;
  bool unspaced = false;
  std::string_view next;  // The unspaced character that follows one without a gap.

  const char* begin() const { return text.data(); }
  const char* end() const { return text.data() + text.size(); }
  // With `next`.
  std::string_view pair() const { return {text.data(), text.size() + next.size()}; }
};

// Bytes that are not UTF-8 separate words.
class WordScanner {
 public:
  explicit WordScanner(std::string_view text) : text_(text) {}
  std::optional<Word> next();

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace waymark
