// Founding, joining and inspecting pools.
#include <fmt/format.h>

#include "api/pool_json.hpp"
#include "network/join.hpp"
#include "os/process.hpp"
#include "pool/administration.hpp"
#include "text/clean.hpp"

namespace waymark::api {
namespace {

std::string read_name(const Call& call, std::string_view key, std::string_view absent) {
  std::string name = clean_text(call.params.text_or(key, absent));
  if (name.empty() || name.size() > kMaxNameBytes) {
    throw std::invalid_argument(fmt::format("{} must have 1 to {} bytes", key, kMaxNameBytes));
  }
  return name;
}

void read_addresses(const Call& call, std::string_view default_listen, PoolSettings& settings) {
  const std::string_view listen = call.params.text_or("listen", default_listen);
  const std::optional<JsonValue> address = call.params.find("address");
  settings.listen = parse_address(listen);
  settings.address = address ? parse_address(address->text()) : std::nullopt;
  if (!settings.listen && listen != "none") {
    throw std::invalid_argument(
        "listen must be HOST:PORT, as in 192.168.1.5:7470, [::1]:7470 or *:7470, or none");
  }
  if (address && !(settings.address && settings.address->dialable())) {
    address->reject("must be HOST:PORT, as in pool.example.org:7470");
  }
  if (address && !settings.listen) address->reject("is of no use without listen");
}

PoolSettings read_new_settings(const Call& call, std::string_view default_name, std::string_view default_me,
                               std::string_view default_listen) {
  PoolSettings settings{.name = read_name(call, "name", default_name),
                        .my_name = read_name(call, "me", default_me)};
  read_addresses(call, default_listen, settings);
  const auto profile = call.agent.profile.lock();
  for (const Pool* pool : profile->pools()) {
    if (pool->settings().name != settings.name) continue;
    throw std::invalid_argument("you are in a pool named \"" + settings.name +
                                "\" already; choose another name");
  }
  return settings;
}

}  // namespace

Json create_pool(const Call& call) {
  Agent& agent = call.agent;
  const std::scoped_lock one_at_a_time(agent.membership);
  PoolSettings settings = read_new_settings(call, call.params["name"].text(), os::login_name(), "*:0");
  const bool open = flag(call, "open");
  Pool& pool = agent.profile.lock()->prepare_pool();
  try {
    settings = agent.network.open(pool, settings);
  } catch (...) {
    agent.network.close(pool);
    agent.profile.lock()->abandon(pool);
    throw;
  }
  {
    const auto profile = agent.profile.lock();
    pool.found(settings.name, wall_clock());
    if (open) waymark::open_pool(pool, wall_clock());
    profile->enter(pool, settings, wall_clock());
  }
  return describe_pool(agent, pool);
}

Json join_pool(const Call& call) {
  Agent& agent = call.agent;
  const std::scoped_lock one_at_a_time(agent.membership);
  const Invite invite = parse_invite(call.params["invite"].text());
  bool joined = false;
  Pool& pool = [&]() -> Pool& {
    const auto profile = agent.profile.lock();
    Pool& prepared = profile->prepare_pool(invite);
    joined = prepared.settings().joined.has_value();
    return prepared;
  }();
  if (joined) {
    // A member who has lost every address of the others finds the pool again through any invitation.
    find_pool(agent.profile, pool, invite);
    agent.network.sync(pool);
    return describe_pool(agent, pool);
  }
  PoolSettings settings = read_new_settings(
      call, invite.pool_name, invite.kind == InvitationKind::device ? invite.inviter_name : os::login_name(),
      "none");
  try {
    // Listening comes first, so that a bad address does not cost the invitation.
    settings = agent.network.open(pool, settings);
    enter_pool(agent.profile, pool, invite);
  } catch (...) {
    agent.network.close(pool);
    // The keys of an earlier attempt that was admitted, and then removed, are of no more use.
    if (const auto profile = agent.profile.lock(); pool.replica().has_ended()) {
      profile->abandon(pool);
      throw std::runtime_error(
          "an earlier attempt to join was removed from the pool; run this again to start afresh");
    }
    throw;
  }
  agent.profile.lock()->enter(pool, settings, wall_clock(), invite.open);
  agent.network.sync(pool);
  return describe_pool(agent, pool);
}

Json listen(const Call& call) {
  const std::scoped_lock one_at_a_time(call.agent.membership);
  Pool& pool = pool_of(call);
  PoolSettings settings = [&] {
    const auto turn = call.agent.profile.lock();
    if (call.params["listen"].text() != "none") pool.me();
    return pool.settings();
  }();
  read_addresses(call, call.params["listen"].text(), settings);
  call.agent.network.move(pool, settings);
  return describe_pool(call.agent, pool);
}

Json sync(const Call& call) {
  const std::vector<Pool*> pools = call.params.find("pool") ? std::vector{&pool_of(call)} : [&] {
    const auto profile = call.agent.profile.lock();
    std::vector<Pool*> all = profile->memberships();
    // A removal may have been overruled.
    std::erase_if(all, [](const Pool* pool) {
      return pool->membership() == Membership::left && !pool->needs_network();
    });
    return all;
  }();
  Traffic traffic;
  Json members = Json::array();
  for (Pool* pool : pools) {
    const SyncReport report = call.agent.network.sync(*pool);
    traffic.received += report.traffic.received;
    traffic.sent += report.traffic.sent;
    const auto profile = call.agent.profile.lock();
    for (const Outcome& outcome : report.outcomes) {
      members.push_back(
          {{"pool", pool->settings().name}, {"name", outcome.name}, {"reached", outcome.problem.empty()}});
      if (!outcome.problem.empty()) members.back()["problem"] = outcome.problem;
    }
  }
  return {{"received", traffic.received}, {"sent", traffic.sent}, {"members", std::move(members)}};
}

Json list_pools(const Call& call) {
  const std::vector<Pool*> pools = call.agent.profile.lock()->memberships();
  return {{"pools", json_array(pools, [&](Pool* pool) { return describe_pool(call.agent, *pool); })}};
}

}  // namespace waymark::api
