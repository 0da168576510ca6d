// Notices, without polling, what ends connections silently or makes new ones possible.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "os/descriptor.hpp"
#include "os/interfaces.hpp"

namespace waymark::os {

enum class NetworkChange : std::uint8_t {
  none,
  gained,  // There may be new ways to others. The connections still hold.
  lost,    // An address has gone, the machine has slept, or the process was stopped.
};

class NetworkWatch {
 public:
  // It learns of a stop only if no thread takes SIGCONT: see `block_stop_signals`.
  NetworkWatch();

  // One is readable when `take` may have something to say.
  std::array<int, 3> descriptors() const {
    return {addresses_changed_.get(), clock_set_.get(), continued_.get()};
  }
  // The gravest since the last call.
  NetworkChange take();

  // Routes are apart, since on some machines they never rest. This is readable when one has changed.
  int routes() const { return routes_changed_.get(); }
  // Whether any has since the last call.
  bool take_routes();

 private:
  Descriptor addresses_changed_;
  Descriptor routes_changed_;
  Descriptor clock_set_;
  Descriptor continued_;
  std::vector<LocalAddress> addresses_;
  std::chrono::nanoseconds slept_;
};

}  // namespace waymark::os
