#pragma once

#include "index/postings_writer.hpp"
#include "index/segment.hpp"

struct XXH3_state_s;

namespace waymark {

struct SegmentPages {
  std::vector<PageFacts> facts;  // At least one, in order of id.
  std::uint64_t words = 0;
};

// Streams a segment to its file; only the lexicons wait in memory.
class SegmentWriter {
 public:
  SegmentWriter(SegmentFiles& files, SegmentPages pages);

  // Each in ascending order. Clears the postings.
  void add_term(std::string_view term, PlainPostings& postings);
  void add_spelling(std::string_view word, std::uint32_t count);

  std::shared_ptr<const Segment> finish() &&;

 private:
  void flush(std::size_t bytes = std::string::npos);

  std::unique_ptr<NewSegmentFile> file_;
  std::shared_ptr<XXH3_state_s> checksum_;
  SegmentPages pages_;
  std::vector<PeakWeights> weights_;
  SegmentFooter footer_;
  LexiconWriter terms_;
  LexiconWriter spellings_;
  std::string buffer_;
  std::size_t flushed_ = 0;
  std::string value_;
};

}  // namespace waymark
