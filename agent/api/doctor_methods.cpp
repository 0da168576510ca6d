#include <fmt/format.h>

#include <future>

#include "api/methods.hpp"
#include "daemon/weights_file.hpp"
#include "doctor/check_json.hpp"
#include "doctor/machine_checks.hpp"
#include "doctor/pool_checks.hpp"
#include "os/process.hpp"
#include "schemas/embedded.hpp"

namespace waymark::api {
namespace {

Checks examine(Agent& agent, Pool& pool, const std::string& name) {
  if (agent.network.reachability(pool).active) agent.network.sync(pool);
  const Reachability reachability = agent.network.reachability(pool);
  Checks checks = check_pool(reachability);
  std::ranges::move(check_contacts(reachability), std::back_inserter(checks));
  for (const auto profile = agent.profile.lock(); const Member& member : pool.roster().members()) {
    if (!member.shares_invitation || member.membership != Membership::member) continue;
    checks.push_back({"members", Check::State::warning,
                      "The invitation that admitted " + member.name + " was used by somebody else too.",
                      "Ask their inviter whom it was for, and have an administrator remove the other."});
  }
  for (Check& check : checks) check.pool = name;
  return checks;
}

}  // namespace

Json doctor(const Call& call) {
  Agent& agent = call.agent;
  // All at once, since each waits for the slowest of its members.
  std::vector<std::future<Checks>> pools;
  for (const auto profile = agent.profile.lock(); Pool * pool : profile->pools()) {
    pools.push_back(
        std::async(std::launch::async, examine, std::ref(agent), std::ref(*pool), pool->settings().name));
  }
  Checks checks = check_machine(agent.folder);
  checks.insert(checks.begin(), {.subject = "agent",
                                 .finding = fmt::format("Waymark {} runs as process {}.", schemas::kVersion,
                                                        os::process_id())});
  try {
    load_weights(agent.folder, agent.profile);
  } catch (const std::invalid_argument& error) {
    checks.push_back({"weights", Check::State::failed, error.what(), "Mend that line, or delete the file."});
  }
  for (std::future<Checks>& pool : pools) std::ranges::move(pool.get(), std::back_inserter(checks));
  return describe_checks(checks);
}

}  // namespace waymark::api
