// The reputation systems that Zhang (2011, 4.4) compares with. Each gives all askers the same trust in a
// member, from the feedback of everyone. Here a member's feedback on another is whether their marks on a page
// agree.
#pragma once

#include <span>
#include <string_view>

#include "base/weights.hpp"
#include "lab/data_set.hpp"
#include "lab/measures.hpp"
#include "pool/record.hpp"

namespace waymark::lab {

// Answers with Waymark's blend, from all the marks among `records`. `baseline` is ebay, peertrust or
// powertrust.
std::vector<Answer> answer_by_reputation(std::string_view baseline, std::span<const Record> records,
                                         std::span<const LoggedSearch> searches, const Weights& weights);

}  // namespace waymark::lab
