// The exchange between a member and a former one, which is the same on both sides: the one learns that it has
// lost access, and the other takes its retractions and its departure. Nothing else passes.
#pragma once

#include "gossip/meeting.hpp"

namespace waymark {

wire::Message farewell(const Meeting& meeting, std::uint64_t receipt);

// What a former member has delivered before, to be told again to the next member whom it dials: the one who
// took it may have been removed too, or restored from a backup, before passing it on.
std::vector<StoredKey> words_to_repeat(Replica& replica);

// From a member whom the other side takes for a former one: the dismissals and removals that may overrule
// that. Nobody else may be left to bring them.
wire::Message appeal(const Meeting& meeting);

// Returns the receipt that is now due, or 0.
std::uint64_t take_farewell(Meeting& meeting, const wire::Farewell& farewell);

}  // namespace waymark
