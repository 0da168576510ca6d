#include "index/postings_writer.hpp"

#include "base/vectors.hpp"

namespace waymark {
namespace {

using Values = std::span<const std::uint32_t>;

void positions_to_gaps(PlainPostings& postings) {
  std::uint32_t* position = postings.positions.data();
  for (const std::uint32_t count : postings.counts) {
    std::uint32_t next = 0;
    for (const std::uint32_t* end = position + count; position != end; ++position) {
      *position -= std::exchange(next, *position + 1);
    }
  }
}

// The bits of gap + 2^width after its highest. Through a float, which can be vectorised and is exact below
// 2^24.
std::uint32_t value_bits(std::uint32_t gap, std::uint32_t width) {
  constexpr std::uint32_t kExponentBias = 127;
  return (std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(gap + (1U << width)))) >>
          23) -
         kExponentBias;
}

void write_gaps(Values gaps, std::string& out) {
  const auto count = static_cast<std::uint32_t>(gaps.size());
  const auto zeros_with = [&](std::uint32_t width) {
    std::uint32_t bits = 0;
    for (const std::uint32_t gap : gaps) bits += value_bits(gap, width);
    return bits - count * width;
  };
  // The best width is the mean logarithm, rounded down, or one more.
  std::uint32_t width = zeros_with(0) / count;
  std::uint32_t zeros = zeros_with(width);
  if (const std::uint32_t fewer = zeros_with(width + 1); 2 * fewer + count < 2 * zeros) {
    zeros = fewer;
    ++width;
  }
  append_varint(out, zeros * kGapWidths + width);
  BitWriter writer(out, count * (width + 1) + 2 * zeros);
  for (const std::uint32_t gap : gaps) writer.put_unary(value_bits(gap, width) - width);
  for (const std::uint32_t gap : gaps) writer.put(gap + (1U << width), value_bits(gap, width));
}

// Returns how many positions its pages have.
std::uint32_t write_block(Values pages, Values counts, std::uint32_t base, bool alone, std::string& out) {
  std::array<std::uint32_t, kBlockPostings> offsets;
  std::array<std::uint32_t, kBlockPostings> extras;
  std::uint32_t extra = 0;
  for (std::size_t index = 0; index < pages.size(); ++index) {
    offsets[index] = pages[index] - base;
    extras[index] = extra += counts[index] - 1;
  }
  append_varint(out, alone ? pages.back() : extra);
  Ascending::write(out, Values(offsets).first(pages.size()));
  Ascending::write(out, Values(extras).first(pages.size()));
  return extra + static_cast<std::uint32_t>(pages.size());
}

void write_blocks(const PlainPostings& postings, std::string& out) {
  const std::size_t blocks = (postings.pages.size() + kBlockPostings - 1) / kBlockPostings;
  const std::size_t table = out.size();
  const auto set = [&](std::size_t index, std::size_t value) {
    const auto entry = static_cast<std::uint32_t>(value);
    std::memcpy(&out[table + 4 * index], &entry, sizeof entry);
  };
  out.resize(table + 12 * blocks);
  std::vector<std::uint32_t> sizes;
  for (std::size_t block = 0, first = 0; block < blocks; ++block, first += kBlockPostings) {
    const std::size_t size = std::min<std::size_t>(kBlockPostings, postings.pages.size() - first);
    set(block, postings.pages[first + size - 1]);
    set(blocks + 2 * block, out.size() - table);
    sizes.push_back(write_block(Values(postings.pages).subspan(first, size),
                                Values(postings.counts).subspan(first, size),
                                block == 0 ? 0 : postings.pages[first - 1] + 1, false, out));
  }
  for (std::size_t block = 0, first = 0; block < blocks; first += sizes[block++]) {
    set(blocks + 2 * block + 1, out.size() - table);
    write_gaps(Values(postings.positions).subspan(first, sizes[block]), out);
  }
}

Peak write_peaks(const PlainPostings& postings, std::span<const PeakWeights> weights, std::string& out) {
  const auto pages = static_cast<std::uint32_t>(weights.size());
  const bool by_range = has_range_peaks(static_cast<std::uint32_t>(postings.pages.size()), pages);
  const std::size_t start = out.size();
  if (by_range) out.resize(start + ranges_for(pages));
  Peak* peaks = reinterpret_cast<Peak*>(out.data()) + start;
  Peak highest = 0;
  for (std::size_t index = 0; index < postings.pages.size(); ++index) {
    const std::uint32_t page = postings.pages[index];
    const Peak peak = peak_of(postings.counts[index], weights[page]);
    highest = std::max(highest, peak);
    if (by_range) peaks[page / kRangePages] = std::max(peaks[page / kRangePages], peak);
  }
  return highest;
}

}  // namespace

Peak write_postings(PlainPostings& postings, std::span<const PeakWeights> weights, std::string& out) {
  return with_best_vectors([&] {
    const Peak peak = write_peaks(postings, weights, out);
    positions_to_gaps(postings);
    if (postings.pages.size() > kBlockPostings) {
      write_blocks(postings, out);
    } else {
      write_block(postings.pages, postings.counts, 0, true, out);
      write_gaps(postings.positions, out);
    }
    return peak;
  });
}

}  // namespace waymark
