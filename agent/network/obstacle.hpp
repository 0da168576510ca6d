#pragma once

#include <cstdint>

namespace waymark {

// Why a dial failed. Of several addresses, the one that got furthest says most, so these are in that order.
enum class Obstacle : std::uint8_t {
  none,
  no_route,
  unresolved,  // Its name.
  timed_out,   // Nothing came back.
  refused,     // The machine is there, and nothing listens.
  hung_up,     // Something listens, and closes the connection without a word.
  silent,      // Something listens, and does not answer.
  wrong_key,   // What answers is not the device.
  not_known,   // It is the device, and does not let this one in.
};

}  // namespace waymark
