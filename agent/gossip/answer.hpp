// The side of an exchange that was dialled. It only answers, and keeps no state.
#pragma once

#include "gossip/meeting.hpp"

namespace waymark {

// Throws if the request breaks the protocol.
wire::Message answer(Meeting& meeting, const wire::Message& request);

}  // namespace waymark
