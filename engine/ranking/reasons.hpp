#pragma once

#include <span>
#include <string>

#include "ranking/ranker.hpp"
#include "ranking/rerank.hpp"

namespace waymark {

// Writes why a page moved: who searched for what, and who agrees. An added page also gets its URL and title,
// from its weightiest witness. `names` are by AuthorId.
void explain(Database& db, const RankedPage& page, std::span<const std::string> names, Result& result);

}  // namespace waymark
