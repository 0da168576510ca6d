// The exchange between a member and a former one, which is the same on both sides: the one learns that it has
// lost access, and the other takes its retractions and its departure. Nothing else passes.
#pragma once

#include "gossip/meeting.hpp"

namespace waymark {

wire::Message farewell(const Meeting& meeting, std::uint64_t receipt);

// Returns the receipt that is now due, or 0.
std::uint64_t take_farewell(Meeting& meeting, const wire::Farewell& farewell);

}  // namespace waymark
