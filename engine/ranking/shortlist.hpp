#pragma once

#include "ranking/query_matcher.hpp"
#include "trust/voices.hpp"

namespace waymark {

struct Candidate {
  PageKey page{};
  double similarity = 0;  // Of the nearest query that it served.
};

// The pages that are worth a full hearing, best first, by a rough count of the marks for similar queries.
std::vector<Candidate> shortlist(const MarkIndex& index, const Voices& voices,
                                 std::span<const SimilarQuery> similar,
                                 std::span<const std::optional<PageKey>> given, std::size_t limit);

}  // namespace waymark
