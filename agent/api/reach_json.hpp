#pragma once

#include "api/json.hpp"
#include "daemon/agent.hpp"

namespace waymark::api {

// The part of a pool's description that says who can reach whom. The caller does not hold the profile.
Json describe_reach(Agent& agent, Pool& pool);

}  // namespace waymark::api
