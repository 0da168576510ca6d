#include "network/join.hpp"

#include <fmt/format.h>

#include "gossip/links.hpp"
#include "network/sockets.hpp"
#include "pool/content_codec.hpp"
#include "text/dates.hpp"

namespace waymark {
namespace {

using Kind = Dial::Event::Kind;

Dial::Event await(Dial& dial) {
  const auto deadline = std::chrono::steady_clock::now() + kAnswerTimeout;
  for (;;) {
    if (std::optional<Dial::Event> event = dial.next_event()) return *std::move(event);
    const auto left = std::chrono::ceil<Millis>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return {Kind::lost, "it did not answer in time"};
    PollItems items;
    dial.watch(items);
    zmq::poll(items, left);
  }
}

// False if the other end does not accept the key.
bool connect(Dial& dial) {
  const Dial::Event event = await(dial);
  if (event.kind == Kind::lost) throw std::runtime_error(event.text);
  return event.kind == Kind::connected;
}

wire::Message ask(Dial& dial, wire::Message request) {
  dial.send(encode(std::move(request)));
  for (;;) {
    const Dial::Event event = await(dial);
    if (event.kind != Kind::message) throw std::runtime_error(event.text);
    if (wire::Message answer = decode(event.text); !answer.has_news()) return answer;
  }
}

void knock(zmq::context_t& context, SharedProfile& profile, const Pool& pool, const Invite& invite,
           const Peer& door) {
  Dial dial(context, SigningKey(invite.seed), door);
  if (!connect(dial)) return;
  wire::Message request;
  {
    const auto turn = profile.lock();
    write_admission(pool.apply_with(invite), *request.mutable_join()->mutable_admission());
    request.mutable_join()->set_device(pool.certify_device(wall_clock()).bytes);
  }
  expect(ask(dial, std::move(request)), wire::Message::kWelcome);
}

void copy_records(Dial& dial, SharedProfile& profile, Pool& pool) {
  Traffic traffic;
  Exchange exchange(pool.replica(), traffic);
  for (std::optional<wire::Message> answer;;) {
    std::optional<wire::Message> request;
    {
      const auto turn = profile.lock();
      if (answer) exchange.take(*answer);
      turn->absorb();
      request = exchange.next();
    }
    if (!request) return;
    answer = ask(dial, *std::move(request));
  }
}

}  // namespace

void enter_pool(SharedProfile& profile, Pool& pool, const Invite& invite) {
  const Peer door{.device = invite.door, .addresses = invite.addresses};
  zmq::context_t context;
  std::string problem = "it was not let in";
  try {
    knock(context, profile, pool, invite, door);
    if (Dial dial(context, pool.device(), door); connect(dial)) {
      copy_records(dial, profile, pool);
    } else {
      problem = day_of(wall_clock()) > invite.expires
                    ? "the invitation expired on " + format_day(invite.expires) + "; ask for a new one"
                    : "the invitation has been used or has expired; ask for a new one";
    }
  } catch (const std::runtime_error& error) {
    problem = fmt::format("{}; try again when that member is online", error.what());
  } catch (const std::invalid_argument& error) {
    problem = error.what();
  }
  // Once the roster is in, gossip brings the rest.
  if (const auto turn = profile.lock();
      !pool.roster().has_device(pool.member(), pool.device().public_key())) {
    throw std::runtime_error(fmt::format("cannot join {}: {}", invite.pool_name, problem));
  }
}

void find_pool(SharedProfile& profile, Pool& pool, const Invite& invite) {
  zmq::context_t context;
  Dial dial(context, pool.device(), {.device = invite.door, .addresses = invite.addresses});
  if (!connect(dial))
    throw std::runtime_error("the invitation's door has not heard of you yet; try again later");
  copy_records(dial, profile, pool);
}

}  // namespace waymark
