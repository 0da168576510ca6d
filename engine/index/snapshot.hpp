// The index at one moment. It never changes, so a search needs no lock.
#pragma once

#include <functional>

#include "base/time.hpp"
#include "index/segment.hpp"

namespace waymark {

// All that scoring reads of a page.
class PageWeights {
 public:
  static constexpr std::uint32_t kTopRecency = 15;

  PageWeights() = default;
  PageWeights(Norm norm, std::uint32_t merit, std::uint32_t recency)
      : bits_(static_cast<std::uint16_t>(norm | merit << 8 | recency << 12)) {}

  bool is_live() const { return bits_ >> 12 != 0; }
  Norm norm() const { return static_cast<Norm>(bits_); }
  // What multiplies its score.
  float boost() const { return merit_boost(bits_ >> 8 & 15) * recency_boost(); }
  float recency_boost() const {
    return 1 + kMaxRecencyGain / (kTopRecency - 1) * static_cast<float>((bits_ >> 12) - 1);
  }

 private:
  static constexpr float kMaxRecencyGain = 0.1F;

  std::uint16_t bits_ = 0;
};

struct Boosts {
  std::vector<PageWeights> pages;  // In whole ranges.
  std::vector<float> ranges;       // The highest recency boost of each; 0 if all are retired.
  float highest = 0;
  std::uint32_t live = 0;
};

// A segment, and what has happened to its pages since it was written.
struct Part {
  std::shared_ptr<const Segment> segment;
  std::shared_ptr<const Boosts> boosts;
  bool tainted = false;  // It holds something forgotten: its file is gone, and it serves until it is rebuilt.
  float peak_scale = 1;  // For the default model.

  bool is_live(std::uint32_t page) const { return boosts->pages[page].is_live(); }
  PageId first() const { return segment->pages().front().id; }
  PageId last() const { return segment->pages().back().id; }
};

// `is_live` is called for each page in turn.
Part make_part(std::shared_ptr<const Segment> segment, Day today,
               const std::function<bool(const PageFacts&)>& is_live);

// Changes the copy alone.
void retire(Part& part, std::span<const PageId> ids);

struct Snapshot {
  Snapshot(std::vector<Part> oldest_first, Day day);

  LengthFactors factors_for(Model model) const;

  std::vector<Part> parts;
  Day today;      // Of the boosts.
  Counts totals;  // Retired pages count until they are dropped, as they do in each term's counts.
  Languages languages = 0;
  LengthFactors factors;  // For the default model.
};

}  // namespace waymark
