// Choosing the sites whose marks leave by themselves.
#include "api/methods.hpp"
#include "privacy/scope.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxHostsAtOnce = 1024;

void read_hosts(const std::optional<JsonValue>& given, bool internal, std::vector<ScopeHost>& hosts) {
  if (!given) return;
  for (const JsonValue& host : given->items(kMaxHostsAtOnce))
    hosts.push_back(read_scope_host(host.text(), internal));
}

Json describe(const std::vector<ScopeHost>& hosts) {
  return json_array(
      hosts, [](const ScopeHost& host) { return Json{{"host", host.host}, {"internal", host.internal}}; });
}

Json describe_scope(Database& db, const Pool& pool) {
  return {{"pool", pool.settings().name},
          {"hosts", describe(scope_of(db, pool.id()))},
          {"proposal", describe(proposed_hosts(pool))},
          {"unaccepted", describe(unaccepted_hosts(db, pool))},
          {"warning", kScopeWarning}};
}

Json change_scope(const Call& call, const std::vector<ScopeHost>& hosts,
                  const std::function<void(Database&, PoolId, const ScopeHost&)>& change) {
  if (hosts.empty()) throw std::invalid_argument("name at least one host");
  Json scope;
  {
    const auto profile = call.agent.profile.lock();
    const Pool& pool = profile->pool(call.params.text_or("pool"));
    Database& db = profile->db();
    db.transaction([&] {
      for (const ScopeHost& host : hosts) change(db, pool.id(), host);
    });
    scope = describe_scope(db, pool);
  }
  call.agent.sharer.wake();
  return scope;
}

}  // namespace

Json list_scope(const Call& call) {
  const auto profile = call.agent.profile.lock();
  return describe_scope(profile->db(), profile->pool(call.params.text_or("pool")));
}

Json widen_scope(const Call& call) {
  std::vector<ScopeHost> hosts;
  read_hosts(call.params.find("hosts"), false, hosts);
  read_hosts(call.params.find("internal_hosts"), true, hosts);
  return change_scope(call, hosts, [](Database& db, PoolId pool, const ScopeHost& host) {
    add_to_scope(db, pool, host, wall_clock());
  });
}

Json narrow_scope(const Call& call) {
  std::vector<ScopeHost> hosts;
  read_hosts(call.params["hosts"], true, hosts);
  return change_scope(call, hosts, [](Database& db, PoolId pool, const ScopeHost& host) {
    remove_from_scope(db, pool, host.host);
  });
}

Json propose_scope(const Call& call) {
  const bool withdraw = call.flag("withdraw");
  std::vector<ScopeHost> hosts;
  read_hosts(call.params["hosts"], withdraw || call.flag("internal"), hosts);
  if (hosts.empty()) call.params["hosts"].reject("is empty");
  const auto profile = call.agent.profile.lock();
  Pool& pool = profile->pool(call.params.text_or("pool"));
  (withdraw ? withdraw_hosts : propose_hosts)(pool, hosts, wall_clock());
  call.agent.network.wake();
  return describe_scope(profile->db(), pool);
}

}  // namespace waymark::api
