#include "index/segment_merge.hpp"

#include "base/bytes.hpp"
#include "base/vectors.hpp"
#include "index/lexicon_union.hpp"
#include "index/segment_writer.hpp"

namespace waymark {
namespace {

void append_postings(const Segment& segment, std::string_view value, std::uint32_t base, PlainPostings& out) {
  Postings postings(segment.head(value), segment.size());
  with_best_vectors([&] {
    const std::size_t first = out.counts.size();
    postings.each([&](std::uint32_t page, std::uint32_t count) {
      out.pages.push_back(base + page);
      out.counts.push_back(count);
    });
    postings.all_positions(std::span(out.counts).subspan(first), out.positions);
  });
}

}  // namespace

std::shared_ptr<const Segment> merge_segments(std::span<const Segment* const> segments, SegmentFiles& files,
                                              const std::function<bool()>& stop) {
  SegmentPages pages;
  std::vector<std::uint32_t> bases;
  std::vector<Lexicon::Cursor> terms;
  std::vector<Lexicon::Cursor> spellings;
  for (const Segment* segment : segments) {
    bases.push_back(static_cast<std::uint32_t>(pages.facts.size()));
    pages.facts.insert(pages.facts.end(), segment->pages().begin(), segment->pages().end());
    pages.words += segment->words();
    terms.push_back(segment->terms().from(""));
    spellings.push_back(segment->spellings().from(""));
  }
  SegmentWriter writer(files, std::move(pages));
  PlainPostings postings;
  for (LexiconUnion all(std::move(terms)); all.next();) {
    if (stop()) return nullptr;
    for (const auto& [index, value] : all.values())
      append_postings(*segments[index], value, bases[index], postings);
    writer.add_term(all.key(), postings);
  }
  for (LexiconUnion all(std::move(spellings)); all.next();) writer.add_spelling(all.key(), all.total());
  return std::move(writer).finish();
}

}  // namespace waymark
