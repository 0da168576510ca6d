// The words that pages have, for finishing and correcting those of a query. All are folded and without
// accents.
#pragma once

#include "index/snapshot.hpp"

namespace waymark {

// The commonest words that start with this.
std::vector<std::string> completions(const Snapshot& index, std::string_view prefix);

// Words within one slip of this one, or two if it is long: the nearest first, then the commonest.
std::vector<std::string> corrections(const Snapshot& index, std::string_view word);

}  // namespace waymark
