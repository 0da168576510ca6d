// The words that a text contains.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>

namespace waymark {

// Its functions take words as split_words gives them.
class Vocabulary {
 public:
  explicit Vocabulary(std::string_view text);

  // The parts of an identifier count as words. In a script without spaces, any stretch of the text is one.
  std::size_t count(const std::string& word) const;
  bool has(const std::string& word) const { return count(word) != 0; }
  // Whether the text has these very characters, but for the case of ASCII letters.
  bool quotes(std::string_view characters) const;

  // The word in the text's spelling, or else the text's commonest word with the same English stem.
  std::optional<std::string> shared_form(const std::string& word) const;

 private:
  struct Entry {
    std::string spelling;
    std::size_t count = 0;
  };

  std::string text_;
  absl::flat_hash_map<std::string, Entry> words_;
};

// Whether a word is in a script without spaces.
bool is_unspaced(std::string_view word);

}  // namespace waymark
