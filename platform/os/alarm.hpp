#pragma once

#include <chrono>

#include "os/descriptor.hpp"

namespace waymark::os {

// A descriptor that becomes readable after a while.
class Alarm {
 public:
  explicit Alarm(std::chrono::seconds after);
  int get() const { return timer_.get(); }
  bool rung() const;

 private:
  Descriptor timer_;
};

}  // namespace waymark::os
