#pragma once

#include "daemon/agent.hpp"
#include "os/descriptor.hpp"

namespace waymark {

// Answers a client on threads of its own until it leaves: over the socket, or over the browser's streams if
// the client is a host that lends them. Requests run in order, but a re-ranking does not wait for those
// before it. On the socket each frame gets one back, an empty one if JSON-RPC has nothing to say.
void serve_client(Agent& agent, os::Descriptor socket);

}  // namespace waymark
