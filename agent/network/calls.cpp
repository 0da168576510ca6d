#include "network/calls.hpp"

#include "gossip/links.hpp"

namespace waymark {
namespace {

using Kind = Dial::Event::Kind;
using Clock = std::chrono::steady_clock;

// How long the other doors get, once one has answered.
constexpr Millis kAfterAnswer = std::chrono::seconds(3);
constexpr const char* kSilence = "it did not answer in time";

// False at the deadline.
bool wait(Calls& calls, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<Millis>(deadline - Clock::now());
  if (left.count() <= 0) return false;
  PollItems items;
  for (Call& call : calls) call.dial.watch(items);
  zmq::poll(items, left);
  return true;
}

}  // namespace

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

}  // namespace waymark
