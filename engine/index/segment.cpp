#include "index/segment.hpp"

#include <unicode/uvernum.h>
#include <xxhash.h>

#include <ranges>

#include "base/bytes.hpp"

namespace waymark {
namespace {

constexpr std::uint64_t kLayout = 1;

}  // namespace

std::uint64_t segment_version() { return kLayout << 16 | U_ICU_VERSION_MAJOR_NUM; }

LengthFactors peak_factors_for(std::uint64_t words, std::size_t pages) {
  return length_factors(kDefaultModel, static_cast<double>(words) / static_cast<double>(pages));
}

bool Segment::is_sound(std::string_view bytes) {
  if (bytes.size() < sizeof(SegmentFooter)) return false;
  const std::size_t covered = bytes.size() - sizeof(std::uint64_t);
  return XXH3_64bits_withSeed(bytes.data(), covered, segment_version()) ==
         load<std::uint64_t>(byte_data(bytes) + covered);
}

Segment::Segment(std::unique_ptr<SegmentFile> file)
    : file_(std::move(file)), postings_(byte_data(file_->bytes())) {
  const std::string_view bytes = file_->bytes();
  const std::uint8_t* end = postings_ + bytes.size() - sizeof footer_;
  footer_ = load<SegmentFooter>(end);
  terms_ = Lexicon(bytes.substr(footer_.postings_bytes, footer_.terms_bytes));
  spellings_ = Lexicon(bytes.substr(footer_.postings_bytes + footer_.terms_bytes, footer_.spellings_bytes));
  pages_ = {reinterpret_cast<const PageFacts*>(end) - size(), size()};
  norm_span_ = std::ranges::minmax(pages_ | std::views::transform(&PageFacts::norm));
  peak_factors_ = peak_factors_for(words(), size());
}

std::optional<std::uint32_t> Segment::number_of(PageId id) const {
  const auto found = std::ranges::lower_bound(pages_, id, {}, &PageFacts::id);
  if (found == pages_.end() || found->id != id) return std::nullopt;
  return static_cast<std::uint32_t>(found - pages_.begin());
}

PostingsHead Segment::head(std::string_view term_value) const {
  const std::uint8_t* at = byte_data(term_value);
  const std::uint32_t tagged = read_varint(at);
  PostingsHead head{.pages = tagged / 2};
  head.count = head.pages + read_varint(at);
  head.peak = *at++;
  head.data = tagged % 2 == 1 ? at : postings_ + read_varint(at);
  return head;
}

float Segment::peak_scale(const LengthFactors& factors) const {
  float scale = 0;
  for (int norm = norm_span_.min; norm <= norm_span_.max; ++norm)
    scale = std::max(scale, factors[norm] / peak_factors_[norm]);
  return scale;
}

}  // namespace waymark
