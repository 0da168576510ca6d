#include "network/discovery.hpp"

#include <iostream>

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr const char* kGroupV4 = "239.255.74.70";
constexpr const char* kGroupV6 = "[ff12::7470]";
constexpr std::uint16_t kPort = 7470;
constexpr std::size_t kMaxChannels = 16;
constexpr int kDatagramsASecond = 500;  // The kernel drops the rest of a flood.
constexpr Millis kAnswerPause = 1s;     // All who asked meanwhile have heard the last answer.

// One for each subnet. Link-local addresses are alike on every LAN, and so tie a beacon to none: they serve
// only where the interface has no other of their family.
std::vector<os::LocalAddress> lan_addresses() {
  std::vector<os::LocalAddress> all = os::local_addresses();
  std::ranges::stable_sort(
      all, {}, [](const os::LocalAddress& one) { return std::pair(one.for_guests, one.link_local); });
  std::vector<os::LocalAddress> chosen;
  for (const os::LocalAddress& one : all) {
    const bool covered = std::ranges::any_of(chosen, [&](const os::LocalAddress& other) {
      return other.interface == one.interface &&
             (other.shares_subnet(one.ip) || (one.link_local && other.v6()));
    });
    if (one.on_lan && !covered && chosen.size() < kMaxChannels) chosen.push_back(one);
  }
  return chosen;
}

}  // namespace

Discovery::Discovery(const Pool& pool, const Random& random)
    : pool_(pool), random_(random), beacons_(pool.replica().pool(), pool.device(), random) {}

void Discovery::assign(Task task, Millis now) {
  if (!std::ranges::includes(task_.missing, task.missing)) {
    backoff_ = {};
    next_question_ = std::min(next_question_, now + 1s);
  }
  task_ = std::move(task);
}

void Discovery::start_afresh() {
  channels_.clear();
  open_ = false;
  backoff_ = {};
  next_question_ = {};
}

void Discovery::open_channels() {
  for (const os::LocalAddress& address : lan_addresses()) {
    try {
      channels_.push_back({os::Multicast(address.v6() ? kGroupV6 : kGroupV4, kPort, address)});
    } catch (const std::runtime_error& error) {
      std::cerr << "discovery: " << error.what() << '\n';
    }
  }
  open_ = true;
}

void Discovery::ask(Instant now) {
  std::vector<PublicKey> missing(task_.missing.begin(), task_.missing.end());
  Beacon question;
  for (std::size_t place = 0; place < kMaxSought && !missing.empty(); ++place, missing.pop_back()) {
    std::swap(missing[draw_below(random_, missing.size())], missing.back());
    question.seek(place, missing.back());
  }
  for (const Channel& channel : channels_)
    channel.socket.send(beacons_.seal(question, channel.socket.from().ip, now));
}

void Discovery::hear(Channel& channel, const os::Multicast::Datagram& datagram, Now now,
                     std::vector<Found>& found) {
  const os::LocalAddress& here = channel.socket.from();
  if (!here.shares_subnet(datagram.ip)) return;
  const std::optional<Beacon> beacon =
      beacons_.open(datagram.bytes, datagram.ip, now.wall, [&](const PublicKey& device) {
        return pool_.roster().device(device) != nullptr && !pool_.roster().has_ended(device);
      });
  if (!beacon) return;
  if (beacon->port != 0 && task_.missing.contains(beacon->device)) {
    found.push_back({beacon->device, {datagram.host, beacon->port}});
  }
  if (task_.serving && beacon->seeks(pool_.device().public_key()) && now.steady >= channel.next_answer &&
      !(here.v6() && task_.serving->host == "0.0.0.0")) {
    channel.next_answer = now.steady + kAnswerPause;
    channel.socket.send(beacons_.seal({.port = task_.serving->port}, here.ip, now.wall));
  }
}

std::vector<Discovery::Found> Discovery::receive(Now now) {
  if (now.steady >= next_allowance_) {
    allowance_ = kDatagramsASecond;
    next_allowance_ = now.steady + 1s;
  }
  std::vector<Found> found;
  for (Channel& channel : channels_) {
    const auto datagram = allowance_ > 0 ? channel.socket.receive(kBeaconBytes + 1) : std::nullopt;
    if (!datagram) continue;
    --allowance_;
    hear(channel, *datagram, now, found);
  }
  return found;
}

Millis Discovery::tick(Now now) {
  if (task_.missing.empty() && !task_.serving) {
    channels_.clear();
    open_ = false;
    return Millis::max();
  }
  if (!open_) open_channels();
  const Millis due = allowance_ == 0 ? next_allowance_ : Millis::max();
  if (task_.missing.empty()) return due;
  if (now.steady >= next_question_) {
    ask(now.wall);
    next_question_ = now.steady + backoff_.next(task_.alone ? kLongestPauseAlone : kLongestPause, random_);
  }
  return std::min(due, next_question_);
}

void Discovery::watch(PollItems& items) const {
  if (allowance_ == 0) return;
  for (const Channel& channel : channels_) waymark::watch(channel.socket.get(), items);
}

}  // namespace waymark
