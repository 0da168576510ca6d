#include "os/alarm.hpp"

#include <poll.h>
#include <sys/timerfd.h>

namespace waymark::os {

Alarm::Alarm(std::chrono::seconds after)
    : timer_(check(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "create a timer")) {
  const itimerspec when{.it_value = {.tv_sec = after.count()}};
  check(::timerfd_settime(timer_.get(), 0, &when, nullptr), "set a timer");
}

bool Alarm::rung() const {
  pollfd item{.fd = timer_.get(), .events = POLLIN};
  return ::poll(&item, 1, 0) > 0;
}

}  // namespace waymark::os
