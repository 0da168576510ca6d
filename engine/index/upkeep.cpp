#include "index/upkeep.hpp"

namespace waymark {
namespace {

// It bounds the time that a rebuild takes, and keeps offsets within 32 bits.
constexpr std::size_t kMaxSegmentBytes = std::size_t{512} << 20;

// At rest, each segment is larger than this many times all the later ones.
constexpr std::size_t kRestingRatio = 4;
// While busy, segments wait until this many can be merged, of which the first is not much the largest.
constexpr std::size_t kBusyCount = 12;

bool is_worn(const Part& part) { return part.boosts->live < part.segment->size() - part.segment->size() / 5; }

std::size_t bytes_of(const Part& part) { return part.segment->file().bytes().size(); }

}  // namespace

std::optional<Chore> next_chore(std::span<const Part> parts, Pace pace) {
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (parts[index].tainted || (pace == Pace::rest && is_worn(parts[index]))) return Chore{index, 1, true};
  }
  for (std::size_t first = 0; first < parts.size(); ++first) {
    const std::size_t own = bytes_of(parts[first]);
    std::size_t later = 0;
    std::size_t count = 1;
    for (; first + count < parts.size() && own + later + bytes_of(parts[first + count]) <= kMaxSegmentBytes;
         ++count) {
      later += bytes_of(parts[first + count]);
    }
    const bool due = pace == Pace::rest ? later * kRestingRatio >= own
                                        : count >= kBusyCount && later >= own * kRestingRatio;
    if (due) return Chore{first, count, false};
  }
  return std::nullopt;
}

}  // namespace waymark
