#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "activity/event.hpp"
#include "base/weights.hpp"
#include "store/database.hpp"

namespace waymark {

// A row of own_marks that is gone.
struct WithdrawnMark {
  std::int64_t row = 0;
  PageKey page{};
};

// Brings a search's rows in own_marks up to date with its evidence. True if any changed.
bool derive_own_marks(Database& db, SearchId search, const EvidenceWeights& weights,
                      std::vector<WithdrawnMark>& withdrawn);

}  // namespace waymark
