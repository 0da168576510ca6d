#include "network/join.hpp"

#include <fmt/format.h>

#include "gossip/exchange.hpp"
#include "network/calls.hpp"
#include "pool/content_codec.hpp"
#include "pool/door.hpp"
#include "text/dates.hpp"

namespace waymark {
namespace {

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
