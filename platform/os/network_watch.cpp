#include "os/network_watch.hpp"

#include <linux/rtnetlink.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <limits>

namespace waymark::os {
namespace {

using namespace std::chrono_literals;

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Only the first of these clocks runs while the machine sleeps.
std::chrono::nanoseconds time_asleep() { return read_clock(CLOCK_BOOTTIME) - read_clock(CLOCK_MONOTONIC); }

Descriptor subscribe(std::uint32_t to) {
  const char* action = "watch the network interfaces";
  Descriptor socket(check(open_socket(AF_NETLINK, SOCK_RAW | SOCK_NONBLOCK, NETLINK_ROUTE), action));
  const sockaddr_nl groups{.nl_family = AF_NETLINK, .nl_groups = to};
  check(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&groups), sizeof groups), action);
  return socket;
}

// A timer that never expires. The kernel cancels it when the wall clock jumps, as it does on waking.
Descriptor watch_clock() {
  Descriptor timer(check(::timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK), "watch the clock"));
  const itimerspec never{.it_value = {.tv_sec = std::numeric_limits<std::uint32_t>::max()}};
  check(::timerfd_settime(timer.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, nullptr),
        "watch the clock");
  return timer;
}

Descriptor watch_continuing() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCONT);
  return Descriptor(check(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "watch for signals"));
}

// Whether there was anything to read. A netlink socket that has overflowed says so by an error.
bool drain(const Descriptor& source) {
  std::array<char, sizeof(signalfd_siginfo)> buffer{};
  bool any = false;
  while (::read(source.get(), buffer.data(), buffer.size()) > 0 || errno == ENOBUFS || errno == ECANCELED)
    any = true;
  return any;
}

}  // namespace

NetworkWatch::NetworkWatch()
    : addresses_changed_(subscribe(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR)),
      routes_changed_(subscribe(RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_ROUTE)),
      clock_set_(watch_clock()),
      continued_(watch_continuing()),
      addresses_(local_addresses()),
      slept_(time_asleep()) {}

NetworkChange NetworkWatch::take() {
  drain(clock_set_);
  const std::chrono::nanoseconds slept = time_asleep();
  bool lost = slept - std::exchange(slept_, slept) > 1s;
  lost |= drain(continued_);
  bool changed = false;
  if (drain(addresses_changed_)) {
    const std::vector<LocalAddress> before = std::exchange(addresses_, local_addresses());
    changed = before != addresses_;
    lost |= std::ranges::any_of(before, [&](const LocalAddress& old) {
      return !old.link_local && !old.for_guests && std::ranges::count(addresses_, old) == 0;
    });
  }
  if (lost) return NetworkChange::lost;
  return changed ? NetworkChange::gained : NetworkChange::none;
}

bool NetworkWatch::take_routes() { return drain(routes_changed_); }

}  // namespace waymark::os
