// Trust starts from one's own outcomes, never from a majority, which colluders can be. Expertise only scales
// a weight that trust has granted, because part of it is what members say of themselves.
#pragma once

#include <span>

#include "ranking/mark_index.hpp"
#include "trust/colleague.hpp"

namespace waymark {

// How much a member's word counts: their trust, falling away to nothing below a newcomer's.
double credibility(double trust);

// Fills in each colleague's standing. The members of a pool are next to each other.
void assess(const MarkIndex& index, std::span<Colleague> colleagues);

}  // namespace waymark
