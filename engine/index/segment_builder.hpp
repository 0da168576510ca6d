// Turns pages into a segment. Each distinct word is analysed once; a page is then only a list of numbers,
// which one counting sort inverts.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "index/segment_writer.hpp"
#include "text/scanner.hpp"

namespace waymark {

class SegmentBuilder {
 public:
  // In order of id.
  void add(const Document& document);
  bool empty() const { return pages_.facts.empty(); }
  // It holds about 100 MB by then.
  bool full() const;
  std::shared_ptr<const Segment> finish(SegmentFiles& files) &&;

 private:
  using WordNumber = std::uint32_t;  // 0 is an empty position.
  using Numbers = absl::flat_hash_map<std::string, std::uint32_t>;

  std::uint32_t add_text(std::string_view text, Language language, std::uint32_t max_words = ~0U);
  WordNumber analyse(const Word& word, Language language);
  WordNumber define(const IndexTerms& terms);

  // What a word stands for: runs of `word_terms_` and `word_spellings_`, up to those of the next.
  struct Meaning {
    std::uint32_t terms = 0;
    std::uint32_t spellings = 0;
  };

  std::array<Numbers, 32> words_;  // By the page's language, as written.
  Numbers terms_;
  Numbers spellings_;
  std::vector<Meaning> meanings_{{}, {}};
  std::vector<std::uint32_t> word_terms_;
  std::vector<std::uint32_t> word_spellings_;

  std::vector<WordNumber> stream_;  // One for each position of each page.
  std::vector<std::uint32_t> page_starts_;
  SegmentPages pages_;
};

}  // namespace waymark
