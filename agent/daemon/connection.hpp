#pragma once

#include "daemon/agent.hpp"
#include "os/descriptor.hpp"

namespace waymark {

// Answers a client on threads of its own until it leaves. Each frame gets one frame back, an empty one if
// JSON-RPC has nothing to say. Requests run in order, but a re-ranking does not wait for those before it.
void serve_client(Agent& agent, os::Descriptor socket);

}  // namespace waymark
