// Founding, joining and inspecting pools.
#include <fmt/format.h>

#include "api/methods.hpp"
#include "api/reach_json.hpp"
#include "network/join.hpp"
#include "os/process.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

constexpr std::int64_t kInviteDays = 7;
constexpr std::int64_t kMaxInviteDays = 90;

Pool& pool_of(const Call& call) { return call.agent.profile.lock()->pool(call.params.text_or("pool")); }

Json texts(const std::vector<Address>& addresses) {
  return json_array(addresses, [](const Address& address) { return address.text(); });
}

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

PoolSettings read_new_settings(const Call& call, std::string_view default_name,
                               std::string_view default_listen) {
  PoolSettings settings{.name = read_name(call, "name", default_name),
                        .my_name = read_name(call, "me", os::login_name())};
  read_addresses(call, default_listen, settings);
  const auto profile = call.agent.profile.lock();
  for (const Pool* pool : profile->pools()) {
    if (pool->settings().name != settings.name) continue;
    throw std::invalid_argument("you are in a pool named \"" + settings.name +
                                "\" already; choose another name");
  }
  return settings;
}

Json describe(Agent& agent, Pool& pool) {
  const Json reach = describe_reach(agent, pool);
  const auto profile = agent.profile.lock();
  std::int64_t marks = 0;
  for (const auto& [member, author] : pool.replica().authors()) marks += author.marks;
  Json json{{"name", pool.settings().name},
            {"me", pool.settings().my_name},
            {"members", pool.roster().size()},
            {"marks", marks},
            {"waiting", profile->outbox(pool).count()},
            {"state", "member"},
            {"open", false},
            {"admin", false},
            {"withheld", false}};
  json.update(reach);
  return json;
}

bool reached(const SyncReport& report, const PublicKey& device) {
  return std::ranges::any_of(report.outcomes,
                             [&](const Outcome& o) { return o.device == device && o.problem.empty(); });
}

[[noreturn]] void no_door() {
  throw std::runtime_error(
      "a newcomer would have nobody to dial: you do not listen, and no member who does can be reached. "
      "Try again later, or listen with `waymark pool listen`");
}

}  // namespace

Json create_pool(const Call& call) {
  Agent& agent = call.agent;
  const std::scoped_lock one_at_a_time(agent.membership);
  PoolSettings settings = read_new_settings(call, call.params["name"].text(), "*:0");
  Pool& pool = agent.profile.lock()->prepare_pool(std::nullopt);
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
    profile->enter(pool, settings, wall_clock());
  }
  return describe(agent, pool);
}

Json join_pool(const Call& call) {
  Agent& agent = call.agent;
  const std::scoped_lock one_at_a_time(agent.membership);
  const Invite invite = parse_invite(call.params["invite"].text());
  Pool& pool = agent.profile.lock()->prepare_pool(invite.pool);
  if (pool.settings().joined) {
    // A member who has lost every address of the others finds the pool again through any invitation.
    find_pool(agent.profile, pool, invite);
    agent.network.sync(pool);
    return describe(agent, pool);
  }
  PoolSettings settings = read_new_settings(call, invite.pool_name, "none");
  try {
    // Listening comes first, so that a bad address does not cost the invitation.
    settings = agent.network.open(pool, settings);
    enter_pool(agent.profile, pool, invite);
  } catch (...) {
    agent.network.close(pool);
    throw;
  }
  agent.profile.lock()->enter(pool, settings, wall_clock());
  agent.network.sync(pool);
  return describe(agent, pool);
}

Json invite(const Call& call) {
  Agent& agent = call.agent;
  Pool& pool = pool_of(call);
  const std::optional<JsonValue> days = call.params.find("days");
  const std::chrono::days lifetime(days ? days->integer(1, kMaxInviteDays) : kInviteDays);
  const auto issue = [&](const Peer& door) {
    const Invite made = pool.invite(door, lifetime, wall_clock());
    agent.network.wake();
    return Json{{"invite", format_invite(made)}, {"expires", format_day(made.expires)}};
  };
  const bool can_listen = agent.network.problem(pool).empty();
  if (const auto profile = agent.profile.lock(); can_listen && !pool.addresses().empty()) {
    return issue({.device = pool.device().public_key(), .addresses = pool.addresses()});
  }

  // Another member has to be the door, and to know of the invitation before it is used.
  const SyncReport before = agent.network.sync(pool);
  Json result;
  PublicKey door{};
  {
    const auto profile = agent.profile.lock();
    const std::vector<Peer> peers = pool.roster().peers();
    const auto peer =
        std::ranges::find_if(peers, [&](const Peer& one) { return reached(before, one.device); });
    if (peer == peers.end()) no_door();
    door = peer->device;
    result = issue(*peer);
  }
  if (!reached(agent.network.sync(pool), door)) no_door();
  return result;
}

Json inspect_invite(const Call& call) {
  const Invite invite = parse_invite(call.params["invite"].text());
  return {{"pool", invite.pool_name},
          {"inviter", invite.inviter_name},
          {"addresses", texts(invite.addresses)},
          {"expires", format_day(invite.expires)}};
}

Json listen(const Call& call) {
  const std::scoped_lock one_at_a_time(call.agent.membership);
  Pool& pool = pool_of(call);
  PoolSettings settings = [&] {
    const auto turn = call.agent.profile.lock();
    return pool.settings();
  }();
  read_addresses(call, call.params["listen"].text(), settings);
  call.agent.network.move(pool, settings);
  return describe(call.agent, pool);
}

Json sync(const Call& call) {
  const std::vector<Pool*> pools =
      call.params.find("pool") ? std::vector{&pool_of(call)} : call.agent.profile.lock()->pools();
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
  const std::vector<Pool*> pools = call.agent.profile.lock()->pools();
  return {{"pools", json_array(pools, [&](Pool* pool) { return describe(call.agent, *pool); })}};
}

Json list_members(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const Pool& pool = profile->pool(call.params.text_or("pool"));
  const std::vector<Member> members = pool.roster().members();
  std::map<PublicKey, Author> authors = pool.replica().authors();
  return {{"members", json_array(members, [&](const Member& member) {
             Json json{{"id", member_id(member.key)},
                       {"name", member.name},
                       {"me", member.key == pool.member()},
                       {"marks", authors[member.key].marks},
                       {"addresses", texts(member.addresses)}};
             if (member.inviter) json["inviter"] = member_id(members[*member.inviter].key);
             return json;
           })}};
}

}  // namespace waymark::api
