#pragma once

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace waymark {

// A member who is cut off from everyone keeps trying more often than one who only misses somebody.
inline constexpr Millis kLongestPauseAlone = std::chrono::seconds(32);
inline constexpr Millis kLongestPause = std::chrono::seconds(256);

// Pauses that double from a second. Each is between a half and one and a half of its length, so that members
// who failed together do not try again together.
class Backoff {
 public:
  Millis next(Millis longest, const Random& random) {
    const Millis pause = std::min(pause_, longest);
    pause_ = 2 * pause;
    return pause / 2 + Millis(draw_below(random, pause.count()));
  }

 private:
  Millis pause_ = std::chrono::seconds(1);
};

}  // namespace waymark
