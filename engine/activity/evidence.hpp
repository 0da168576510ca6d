// Weighs what was done on a page into a verdict on whether it served the query (Dondio and Longo 2011, 5.1).
#pragma once

#include <string_view>
#include <vector>

#include "activity/trail.hpp"
#include "base/weights.hpp"

namespace waymark {

// Weights are in hundredths. Only an explicit vote has the full weight, for or against.
inline constexpr int kFullWeight = 100;
inline constexpr int kServedWeight = 40;  // From here on, a page counts as a success.
inline constexpr int kSlightestWeight = 15;

struct Verdict {
  int weight = 0;         // 0 when the evidence is too slight for a mark.
  bool signpost = false;  // It served only by linking to the page that did.
  std::vector<std::string_view> evidence;
};

// One verdict for each reading.
std::vector<Verdict> judge(const Trail& trail, const EvidenceWeights& weights);

}  // namespace waymark
