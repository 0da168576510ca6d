#include "api/pool_json.hpp"

#include "api/reach_json.hpp"

namespace waymark::api {

Pool& pool_of(const Call& call) { return call.agent.profile.lock()->pool(call.params.text_or("pool")); }

Json describe_pool(Agent& agent, Pool& pool) {
  const Json reach = describe_reach(agent, pool);
  const auto profile = agent.profile.lock();
  const bool present = pool.membership() == Membership::member;
  std::int64_t marks = 0;
  for (const auto& [member, author] : pool.replica().authors()) marks += author.marks;
  Json json{{"name", pool.settings().name},
            {"me", pool.settings().my_name},
            {"state", name_of(pool.membership())},
            {"open", pool.roster().is_open()},
            {"admin", present && pool.me().admin},
            {"withheld", present && !pool.may_share()},
            {"members", pool.roster().size()},
            {"marks", marks},
            {"waiting", present ? profile->outbox(pool).count() : 0}};
  if (!present) json["undelivered"] = pool.replica().has_undelivered();
  json.update(reach);
  return json;
}

SyncReport spread(Agent& agent, Pool& pool) {
  agent.profile.lock()->absorb();
  return agent.network.sync(pool);
}

Json address_texts(const std::vector<Address>& addresses) {
  return json_array(addresses, [](const Address& address) { return address.text(); });
}

const char* name_of(Membership membership) {
  return std::array{"member", "left", "removed"}.at(static_cast<std::size_t>(membership));
}

const char* name_of(InvitationKind kind) {
  return std::array{"single", "reusable", "device"}.at(static_cast<std::size_t>(kind));
}

bool flag(const Call& call, std::string_view name) {
  const std::optional<JsonValue> given = call.params.find(name);
  return given && given->boolean();
}

}  // namespace waymark::api
