// The expertise of other members. Their past performance is inferred: a page that they say served is a
// success as far as one's own outcome, or the members whom one trusts, bear it out. Expertise only scales a
// voice that trust has granted, because part of it is what members say of themselves.
#pragma once

#include "ranking/mark_index.hpp"
#include "trust/expertise.hpp"
#include "trust/voices.hpp"

namespace waymark {

// By AuthorId. `voices` are those of trust alone.
std::vector<Outcomes> infer_outcomes(const MarkIndex& index, const Voices& voices);

// Fills in the expertise of each colleague's standing. The members of a pool are next to each other.
void rank_by_expertise(std::span<Colleague> colleagues, std::span<const Outcomes> outcomes, double most);

}  // namespace waymark
