#include "api/reach_json.hpp"

#include "doctor/pool_checks.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

Json describe(const Contact& contact) {
  const Reach& reach = contact.reach;
  Json json{{"name", reach.peer.name},
            {"device", member_id(reach.peer.device)},
            {"reachable", contact.reachable()},
            {"listens", contact.listens()},
            {"addresses", json_array(reach.peer.addresses, std::mem_fn(&Address::text))}};
  if (!contact.reachable() && !contact.untried()) json["problem"] = problem_with(contact);
  if (reach.last) json["last"] = format_time(*reach.last);
  if (contact.clock_is_off()) json["clock_days"] = reach.clock.count();
  return json;
}

}  // namespace

Json describe_reach(Agent& agent, Pool& pool) {
  const Reachability reachability = agent.network.reachability(pool);
  Json json{{"addresses", json_array(reachability.addresses, std::mem_fn(&Address::text))},
            {"peers", json_array(reachability.contacts, describe)},
            {"advice", Json::array()}};
  if (!reachability.problem.empty()) json["problem"] = reachability.problem;
  for (const Check& check : check_pool(reachability)) {
    if (check.state != Check::State::ok) json["advice"].push_back(check.finding + ' ' + check.cure);
  }
  return json;
}

}  // namespace waymark::api
