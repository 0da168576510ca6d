#include "index/segment_writer.hpp"

#include <xxhash.h>

namespace waymark {
namespace {

// Whole pieces let the system keep the file in huge pages.
constexpr std::size_t kPieceBytes = std::size_t{2} << 20;

}  // namespace

SegmentWriter::SegmentWriter(SegmentFiles& files, SegmentPages pages)
    : file_(files.create()), checksum_(XXH3_createState(), XXH3_freeState), pages_(std::move(pages)) {
  if (!checksum_) throw std::bad_alloc();
  XXH3_64bits_reset_withSeed(checksum_.get(), segment_version());
  footer_.words = pages_.words;
  footer_.pages = static_cast<std::uint32_t>(pages_.facts.size());
  const LengthFactors factors = peak_factors_for(footer_.words, footer_.pages);
  for (const PageFacts& page : pages_.facts)
    weights_.push_back({factors[page.norm], merit_boost(page.merit)});
}

void SegmentWriter::add_term(std::string_view term, PlainPostings& postings) {
  const std::size_t start = buffer_.size();
  const Peak peak = write_postings(postings, weights_, buffer_);
  const bool is_inline = buffer_.size() - start <= kMaxInlineBytes;
  value_.clear();
  append_varint(value_, postings.pages.size() * 2 + (is_inline ? 1 : 0));
  append_varint(value_, postings.positions.size() - postings.pages.size());
  append(value_, peak);
  if (is_inline) {
    value_.append(buffer_, start);
    buffer_.resize(start);
  } else {
    append_varint(value_, flushed_ + start);
  }
  terms_.add(term, value_);
  footer_.languages |= bit_of(language_of_term(term));
  postings.clear();
  if (buffer_.size() >= kPieceBytes) flush(buffer_.size() / kPieceBytes * kPieceBytes);
}

void SegmentWriter::add_spelling(std::string_view word, std::uint32_t count) {
  value_.clear();
  append_varint(value_, count);
  spellings_.add(word, value_);
}

void SegmentWriter::flush(std::size_t bytes) {
  const std::string_view done = std::string_view(buffer_).substr(0, bytes);
  XXH3_64bits_update(checksum_.get(), done.data(), done.size());
  file_->append(done);
  flushed_ += done.size();
  buffer_.erase(0, bytes);
}

std::shared_ptr<const Segment> SegmentWriter::finish() && {
  const auto section = [&](const std::string& bytes) {
    buffer_ += bytes;
    return bytes.size();
  };
  footer_.postings_bytes = flushed_ + buffer_.size();
  footer_.terms_bytes = section(std::move(terms_).finish());
  footer_.spellings_bytes = section(std::move(spellings_).finish());
  buffer_.append(-(flushed_ + buffer_.size()) % alignof(PageFacts), 0);
  for (const PageFacts& page : pages_.facts) append(buffer_, page);
  append(buffer_, footer_);
  buffer_.resize(buffer_.size() - sizeof footer_.checksum);
  flush();
  append(buffer_, std::uint64_t{XXH3_64bits_digest(checksum_.get())});
  flush();
  return std::make_shared<Segment>(file_->finish());
}

}  // namespace waymark
