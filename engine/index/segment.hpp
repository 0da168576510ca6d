// An index of some pages, in order of id, that never changes. Any thread may read it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "index/document.hpp"
#include "index/lexicon.hpp"
#include "index/models.hpp"
#include "index/postings.hpp"
#include "index/segment_files.hpp"
#include "text/stems.hpp"

namespace waymark {

// The end of a segment's file. The sections follow each other from the start, in this order.
struct SegmentFooter {
  std::uint64_t postings_bytes = 0;
  std::uint64_t terms_bytes = 0;
  std::uint64_t spellings_bytes = 0;  // Then padding to a multiple of 8, and PageFacts.
  std::uint64_t words = 0;
  std::uint32_t pages = 0;
  Languages languages = 0;
  std::uint64_t checksum = 0;  // XXH3 of all before it, seeded with segment_version().
};

// Changes with the layout, the analysis of text and its libraries, so that such files are rebuilt.
std::uint64_t segment_version();

// Postings this small stand in the lexicon.
inline constexpr std::size_t kMaxInlineBytes = 24;

class Segment {
 public:
  // The file must be sound.
  explicit Segment(std::unique_ptr<SegmentFile> file);
  static bool is_sound(std::string_view bytes);

  const SegmentFile& file() const { return *file_; }
  std::uint32_t size() const { return footer_.pages; }
  std::uint64_t words() const { return footer_.words; }
  Languages languages() const { return footer_.languages; }
  std::span<const PageFacts> pages() const { return pages_; }
  std::optional<std::uint32_t> number_of(PageId id) const;

  const Lexicon& terms() const { return terms_; }
  PostingsHead head(std::string_view term_value) const;
  // Words as they were written, but folded and without accents, each with a varint of how often.
  const Lexicon& spellings() const { return spellings_; }

  // What a peak's frequency must be multiplied by to bound frequencies under these factors.
  float peak_scale(const LengthFactors& factors) const;

 private:
  std::unique_ptr<SegmentFile> file_;
  SegmentFooter footer_;
  const std::uint8_t* postings_;
  Lexicon terms_;
  Lexicon spellings_;
  std::span<const PageFacts> pages_;
  std::ranges::minmax_result<Norm> norm_span_{};
  LengthFactors peak_factors_{};
};

// The factors under which a segment's peaks are stored.
LengthFactors peak_factors_for(std::uint64_t words, std::size_t pages);

}  // namespace waymark
