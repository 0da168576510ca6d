// Lends a process's standard input and output to the agent, which then speaks to the browser directly.
// Relaying each message would wake two more threads, and that takes as long as a re-ranking.
#pragma once

#include <optional>

#include "os/descriptor.hpp"

namespace waymark::os {

struct Streams {
  Descriptor input;
  Descriptor output;
};

// As the first thing on a new connection.
void lend_standard_streams(const Descriptor& socket);

// Blocks until the client has sent something. Empty if that is a request, which stays to be read.
std::optional<Streams> borrow_streams(const Descriptor& socket);

}  // namespace waymark::os
