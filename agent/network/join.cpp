#include "network/join.hpp"

#include <fmt/format.h>

#include "gossip/links.hpp"
#include "network/sockets.hpp"
#include "pool/content_codec.hpp"
#include "pool/door.hpp"
#include "text/dates.hpp"

namespace waymark {
namespace {

using Kind = Dial::Event::Kind;
using Clock = std::chrono::steady_clock;

// How long the other doors get, once one has answered.
constexpr Millis kAfterAnswer = std::chrono::seconds(3);
constexpr const char* kSilence = "it did not answer in time";

struct Call {
  Call(zmq::context_t& context, const SigningKey& key, Peer to)
      : door(std::move(to)), dial(context, key, door) {}

  Peer door;
  Dial dial;
  bool connected = false;
};
using Calls = std::list<Call>;

// False at the deadline.
bool wait(Calls& calls, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<Millis>(deadline - Clock::now());
  if (left.count() <= 0) return false;
  PollItems items;
  for (Call& call : calls) call.dial.watch(items);
  zmq::poll(items, left);
  return true;
}

// Returns a door that accepts the key, or none if one refuses it and no other accepts. Throws if none
// answers. It prefers the earliest of the list, so that two who have the same invitation meet the same door.
Calls connect(zmq::context_t& context, const SigningKey& key, const std::vector<Peer>& doors) {
  Calls calls;
  for (const Peer& door : doors) calls.emplace_back(context, key, door);
  std::string problem = kSilence;
  bool refused = false;
  auto deadline = Clock::now() + kAnswerTimeout;
  do {
    calls.remove_if([&](Call& call) {
      const std::optional<Dial::Event> event = call.dial.next_event();
      if (!event || event->kind == Kind::message) return false;
      call.connected = event->kind == Kind::connected;
      refused |= event->kind == Kind::refused;
      if (call.connected || refused) deadline = std::min(deadline, Clock::now() + kAfterAnswer);
      if (!call.connected) problem = event->text;
      return !call.connected;
    });
  } while (!calls.empty() && !calls.front().connected && wait(calls, deadline));
  calls.remove_if([](const Call& call) { return !call.connected; });
  if (calls.empty() && !refused) throw std::runtime_error(problem);
  while (calls.size() > 1) calls.pop_back();
  return calls;
}

wire::Message ask(Calls& door, wire::Message request) {
  door.front().dial.send(encode(std::move(request)));
  for (const auto deadline = Clock::now() + kAnswerTimeout;;) {
    if (const std::optional<Dial::Event> event = door.front().dial.next_event()) {
      if (event->kind != Kind::message) throw std::runtime_error(event->text);
      if (wire::Message answer = decode(event->text); !answer.has_news()) return answer;
    } else if (!wait(door, deadline)) {
      throw std::runtime_error(kSilence);
    }
  }
}

// Returns the doors that may know this device.
std::vector<Peer> knock(zmq::context_t& context, SharedProfile& profile, const Pool& pool,
                        const Invite& invite) {
  Calls door = connect(context, SigningKey(invite.seed), invite.doors);
  if (door.empty()) return invite.doors;
  wire::Message request;
  {
    const auto turn = profile.lock();
    const Application application = apply_with(pool, invite, wall_clock());
    write_admission(application.admission, *request.mutable_join()->mutable_admission());
    if (application.device) request.mutable_join()->set_device(application.device->bytes);
  }
  expect(ask(door, std::move(request)), wire::Message::kWelcome);
  return {door.front().door};
}

void copy_records(Calls& door, SharedProfile& profile, Pool& pool) {
  Traffic traffic;
  std::optional<Exchange> exchange;
  for (std::optional<wire::Message> answer;;) {
    std::optional<wire::Message> request;
    {
      const auto turn = profile.lock();
      if (!exchange)
        exchange.emplace(Meeting{pool.replica(), door.front().door.device, day_of(wall_clock()), traffic});
      if (answer) exchange->take(*answer);
      turn->absorb();
      request = exchange->next();
    }
    if (!request) return;
    answer = ask(door, *std::move(request));
  }
}

}  // namespace

void enter_pool(SharedProfile& profile, Pool& pool, const Invite& invite) {
  zmq::context_t context;
  std::string problem = "it was not let in";
  try {
    if (Calls door = connect(context, pool.device(), knock(context, profile, pool, invite)); !door.empty()) {
      copy_records(door, profile, pool);
    } else {
      problem = day_of(wall_clock()) > invite.expires
                    ? "the invitation expired on " + format_day(invite.expires) + "; ask for a new one"
                    : "the invitation has been revoked or has expired; ask for a new one";
    }
  } catch (const std::runtime_error& error) {
    problem = fmt::format("{}; try again when {} is online", error.what(),
                          invite.doors.size() == 1 ? "that member" : "another member");
  } catch (const std::invalid_argument& error) {
    problem = error.what();
  }
  // Once the roster is in, gossip brings the rest.
  if (const auto turn = profile.lock(); pool.membership() != Membership::member)
    throw std::runtime_error(fmt::format("cannot join {}: {}", invite.pool_name, problem));
}

void find_pool(SharedProfile& profile, Pool& pool, const Invite& invite) {
  zmq::context_t context;
  Calls door = connect(context, pool.device(), invite.doors);
  if (door.empty()) {
    throw std::runtime_error(
        "the invitation's doors do not know you as a member; try again later or, if your inviter was "
        "removed, "
        "leave the pool and join afresh");
  }
  copy_records(door, profile, pool);
}

}  // namespace waymark
