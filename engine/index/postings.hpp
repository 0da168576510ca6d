// One term's pages in one segment, with its positions in each. docs/index.md gives the layout.
//
// Pages are numbered from 0 within a segment, and a *range* is 32 consecutive numbers, so that any set of its
// pages is one word. Ranges are the blocks of block-max pruning: being the same for every term, their bounds
// add up as plain arrays.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "index/ascending.hpp"
#include "index/peaks.hpp"

namespace waymark {

inline constexpr std::uint32_t kRangePages = 32;
inline constexpr std::uint32_t kBlockPostings = 128;
inline constexpr std::uint32_t kGapWidths = 32;
using PageMask = std::uint32_t;

inline std::uint32_t ranges_for(std::uint32_t pages) { return (pages + kRangePages - 1) / kRangePages; }

// A common term stores a peak for each range. A rare one is cheap to read whole.
inline bool has_range_peaks(std::uint32_t term_pages, std::uint32_t segment_pages) {
  return term_pages > kBlockPostings && term_pages >= segment_pages / 64;
}

struct PostingsHead {
  std::uint32_t pages = 0;
  std::uint32_t count = 0;  // Of positions.
  Peak peak = 0;
  const std::uint8_t* data = nullptr;
};

// Any order of access works; ascending is fastest. For one thread.
class Postings {
 public:
  Postings(const PostingsHead& head, std::uint32_t segment_pages)
      : head_(head), blocks_((head.pages + kBlockPostings - 1) / kBlockPostings), lasts_(head.data) {
    if (has_range_peaks(head.pages, segment_pages)) lasts_ += ranges_for(segment_pages);
  }

  const PostingsHead& head() const { return head_; }
  // Null for a rare term.
  const Peak* range_peaks() const { return lasts_ == head_.data ? nullptr : head_.data; }

  struct InRange {
    PageMask pages = 0;
    std::uint32_t first = 0;  // The posting of the lowest.

    std::uint32_t posting(std::uint32_t bit) const {
      return first + std::popcount(pages & ((PageMask{1} << bit) - 1));
    }
  };

  InRange find(std::uint32_t range) {
    const std::uint32_t start = range * kRangePages;
    if (start < base_ || start >= end_) {
      if (const std::uint32_t block = block_of(start); block != block_) open(block);
      if (start >= end_) return {};
    }
    Ascending::Cursor cursor = pages_.near(start - base_);
    std::uint32_t page = base_ + cursor.next();
    while (page < start) page = base_ + cursor.next();
    InRange found{0, block_ * kBlockPostings + cursor.index() - 1};
    for (; page - start < kRangePages; page = base_ + cursor.next()) {
      found.pages |= PageMask{1} << (page - start);
      if (cursor.index() < size_) continue;
      if (block_ + 1 == blocks_) break;
      open(block_ + 1);
      cursor = pages_.at(0);
    }
    return found;
  }

  // Memory is slow, but takes many requests at once. These ask for what later calls will read.
  void prefetch_table() const { prefetch(lasts_, std::min(blocks_ * 12 + 64, kMaxPrefetchBytes)); }
  void prefetch_range(std::uint32_t range, bool with_positions) const {
    if (blocks_ == 1) return;
    const std::uint32_t entry = blocks_ + 2 * block_of(range * kRangePages);
    prefetch(lasts_ + table(entry), kUsualBlockBytes);
    if (with_positions) prefetch(lasts_ + table(entry + 1), kUsualPositionBytes);
  }
  void prefetch_all_pages() const {
    if (blocks_ > 1) prefetch(lasts_, std::min(table(blocks_ + 1), kMaxPrefetchBytes));
  }
  // By guessing where they are, since finding out would wait for the memory.
  void prefetch_positions(std::uint32_t posting) {
    const Span span = span_of(posting);
    const std::uint8_t* bits = positions_data();
    if (blocks_ == 1 || block_ + 1 == blocks_) return prefetch(bits, kUsualBlockBytes);
    const std::uint32_t bytes = table(blocks_ + 2 * block_ + 3) - table(blocks_ + 2 * block_ + 1);
    const std::uint32_t unary = std::min((size_ + extra_) / 4, bytes);
    prefetch(bits, std::min(span.first / 4 + 1, kMaxPrefetchBytes));
    __builtin_prefetch(bits + unary + std::uint64_t{bytes - unary} * span.first / (size_ + extra_));
  }

  std::uint32_t count(std::uint32_t posting) { return span_of(posting).count; }

  // Calls `visit(bit, count)` for each of a range's pages.
  template <class Visit>
  void each_count(InRange found, Visit visit) {
    for (std::uint32_t posting = found.first; found.pages != 0;) {
      if (posting / kBlockPostings != block_) open(posting / kBlockPostings);
      const Ascending extras = extras_;
      const std::uint32_t index = posting % kBlockPostings;
      Ascending::Cursor cursor = extras.at(index == 0 ? 0 : index - 1);
      std::uint32_t before = index == 0 ? 0 : cursor.next();
      do {
        const std::uint32_t after = cursor.next();
        visit(std::countr_zero(found.pages), after - std::exchange(before, after) + 1);
        found.pages &= found.pages - 1;
      } while (++posting % kBlockPostings != 0 && found.pages != 0);
    }
  }

  // Calls `visit(position)` in ascending order, while it returns true.
  template <class Visit>
  void each_position(std::uint32_t posting, Visit visit) {
    const Span span = span_of(posting);
    Gaps gaps = gaps_from(span.first);
    for (std::uint32_t left = span.count, position = 0; left > 0 && visit((position += gaps.next())++);)
      --left;
    passed_ = gaps.index;
    highs_at_ = gaps.at;
  }

  // Appends them.
  void positions(std::uint32_t posting, std::vector<std::uint32_t>& out) {
    each_position(posting, [&](std::uint32_t position) {
      out.push_back(position);
      return true;
    });
  }

  // Appends those of every page, given the counts that `each` reported.
  void all_positions(std::span<const std::uint32_t> counts, std::vector<std::uint32_t>& out) {
    out.resize(out.size() + head_.count);
    std::uint32_t* to = out.data() + out.size() - head_.count;
    for (std::uint32_t block = 0; block < blocks_; ++block) {
      open(block);
      Gaps gaps = gaps_from(0);
      for (const std::uint32_t count : counts.subspan(std::size_t{block} * kBlockPostings, size_)) {
        for (std::uint32_t left = count, position = 0; left > 0; --left) *to++ = (position += gaps.next())++;
      }
    }
  }

  // Calls `visit(page)` for each.
  template <class Visit>
  void each_page(Visit visit) {
    prefetch_all_pages();
    for (std::uint32_t block = 0; block < blocks_; ++block) {
      open(block);
      const Ascending pages = pages_;
      const std::uint32_t base = base_;
      Ascending::Cursor cursor = pages.at(0);
      for (std::uint32_t left = size_; left > 0; --left) visit(base + cursor.next());
    }
  }

  // Sets each page's bit in the mask of its range.
  void mark_pages(PageMask* masks) {
    each_page(
        [masks](std::uint32_t page) { masks[page / kRangePages] |= PageMask{1} << (page % kRangePages); });
  }

  // Calls `visit(page, count)` for each.
  template <class Visit>
  void each(Visit visit) {
    prefetch_all_pages();
    for (std::uint32_t block = 0; block < blocks_; ++block) {
      open(block);
      const Ascending pages = pages_;
      const Ascending extras = extras_;
      const std::uint32_t base = base_;
      Ascending::Cursor page = pages.at(0);
      Ascending::Cursor extra = extras.at(0);
      for (std::uint32_t left = size_, before = 0; left > 0; --left) {
        const std::uint32_t after = extra.next();
        visit(base + page.next(), after - before + 1);
        before = after;
      }
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr std::uint32_t kUsualBlockBytes = 192;
  static constexpr std::uint32_t kUsualPositionBytes = 384;
  static constexpr std::uint32_t kMaxPrefetchBytes = 1536;

  struct Span {
    std::uint32_t first = 0;  // Among the block's positions.
    std::uint32_t count = 0;
  };

  // Reads the gaps between positions, which are in exponential Golomb code: a gap that needs z bits more than
  // the block's width has z in unary. All the unary parts come first, and their zeros tell where each value
  // starts.
  struct Gaps {
    const std::uint8_t* bits;
    std::uint32_t width;
    std::uint32_t index;
    std::uint32_t at;  // In the unary parts.
    std::uint32_t value_at;
    BitCursor<true> ones;

    std::uint32_t next() {
      const std::uint32_t one = ones.next();
      const std::uint32_t size = width + one - std::exchange(at, one + 1);
      ++index;
      return read_bits(bits, std::exchange(value_at, value_at + size), size) + (1U << size) - (1U << width);
    }
  };

  Gaps gaps_from(std::uint32_t index) {
    const std::uint8_t* bits = positions_data();
    const std::uint32_t header = read_varint(bits);
    const std::uint32_t width = header % kGapWidths;
    if (passed_ > index) passed_ = highs_at_ = 0;
    BitCursor<true> ones(bits, highs_at_);
    const std::uint32_t at = index > passed_ ? ones.pass(index - passed_) : highs_at_;
    return {bits, width, index, at, size_ + extra_ + header / kGapWidths + index * width + (at - index),
            ones};
  }

  std::uint32_t table(std::size_t index) const { return load<std::uint32_t>(lasts_ + 4 * index); }

  const std::uint8_t* positions_data() const {
    return blocks_ == 1 ? extras_.end() : lasts_ + table(blocks_ + 2 * block_ + 1);
  }

  // The first that reaches the page, or the last.
  std::uint32_t block_of(std::uint32_t page) const {
    std::uint32_t block = 0;
    for (std::uint32_t left = blocks_; left > 1; left -= left / 2) {
      block += left / 2 & -static_cast<std::uint32_t>(table(block + left / 2 - 1) < page);
    }
    return block;
  }

  void open(std::uint32_t block) {
    const std::uint8_t* at = lasts_;
    block_ = block;
    size_ = std::min(kBlockPostings, head_.pages - block * kBlockPostings);
    if (blocks_ == 1) {
      base_ = 0;
      end_ = read_varint(at) + 1;
      extra_ = head_.count - head_.pages;
    } else {
      base_ = block == 0 ? 0 : table(block - 1) + 1;
      end_ = table(block) + 1;
      at += table(blocks_ + 2 * block);
      extra_ = read_varint(at);
    }
    pages_ = Ascending(at, size_, end_ - 1 - base_);
    extras_ = Ascending(pages_.end(), size_, extra_);
    passed_ = kNone;
  }

  Span span_of(std::uint32_t posting) {
    if (posting / kBlockPostings != block_) open(posting / kBlockPostings);
    const std::uint32_t index = posting % kBlockPostings;
    Ascending::Cursor cursor = extras_.at(index == 0 ? 0 : index - 1);
    const std::uint32_t before = index == 0 ? 0 : cursor.next();
    return {before + index, cursor.next() - before + 1};
  }

  PostingsHead head_;
  std::uint32_t blocks_;
  const std::uint8_t* lasts_;

  // The open block, which covers the pages from `base_` to before `end_`.
  std::uint32_t block_ = kNone;
  std::uint32_t size_ = 0;
  std::uint32_t base_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t extra_ = 0;  // Its positions beyond one a page.
  Ascending pages_;
  Ascending extras_;              // Running totals of those.
  std::uint32_t passed_ = kNone;  // So many of its positions end before the bit `highs_at_`.
  std::uint32_t highs_at_ = 0;
};

}  // namespace waymark
