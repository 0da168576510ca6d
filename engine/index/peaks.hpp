// A peak bounds what a term can give any of some pages, in one byte: the highest f / (f + 1) × merit boost,
// where f is the frequency normalised for length. That is the default model's score but for the term's
// weight, so its bound is tight. Every other model gets a bound on f from it.
#pragma once

#include <algorithm>

#include "index/models.hpp"

namespace waymark {

inline constexpr float kMaxMeritBoost = 1.25F;

inline float merit_boost(int tenths) { return 1 + (kMaxMeritBoost - 1) / 10 * static_cast<float>(tenths); }

using Peak = std::uint8_t;  // 0 means no posting.
inline constexpr float kPeakStep = kMaxMeritBoost / 254;

struct PeakWeights {
  float length_factor = 0;
  float merit_boost = 1;
};

inline Peak peak_of(std::uint32_t count, PeakWeights page) {
  const float frequency = static_cast<float>(count) * page.length_factor;
  return static_cast<Peak>(1 + frequency * page.merit_boost / ((frequency + 1) * kPeakStep));
}

// How a search's frequencies relate to those behind a segment's peaks.
struct PeakScale {
  bool default_model = true;
  float ratio = 1;  // At most. Even the default model's differ, as the mean length is that of all segments.
};

// Turns peaks into bounds on a term's score times the merit boost.
class PeakBound {
 public:
  PeakBound(const TermScorer& scorer, PeakScale scale)
      : scorer_(&scorer),
        scale_(scale),
        slope_(scorer.weight() * kPeakStep),
        // Scaling f by r > 1 raises f / (f + 1) by less than (r - 1) / 4.
        offset_(scorer.weight() * std::max(scale.ratio - 1, 0.0F) / 4 * kMaxMeritBoost) {}

  bool is_linear() const { return scale_.default_model; }
  float linear(Peak peak) const { return peak == 0 ? 0 : offset_ + slope_ * peak; }

  float operator()(Peak peak) const {
    if (is_linear() || peak == 0) return linear(peak);
    constexpr float kLeastRoom = 1e-9F;
    const float saturated = peak * kPeakStep;
    return scorer_->bound(scale_.ratio * saturated / std::max(1 - saturated, kLeastRoom)) * kMaxMeritBoost;
  }

 private:
  const TermScorer* scorer_;
  PeakScale scale_;
  float slope_;
  float offset_;
};

}  // namespace waymark
