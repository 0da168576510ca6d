#include "api/reach_json.hpp"

namespace waymark::api {

Json describe_reach(Agent& agent, Pool& pool) {
  const std::string problem = agent.network.problem(pool);
  const auto profile = agent.profile.lock();
  Json json{
      {"addresses", json_array(pool.addresses(), [](const Address& address) { return address.text(); })},
      {"peers", Json::array()},
      {"advice", Json::array()}};
  if (!problem.empty()) json["problem"] = problem;
  return json;
}

}  // namespace waymark::api
