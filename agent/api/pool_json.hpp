// What the methods about pools have in common.
#pragma once

#include "api/methods.hpp"

namespace waymark::api {

// None of these is for a caller who holds the profile.
Pool& pool_of(const Call& call);
Json describe_pool(Agent& agent, Pool& pool);
// Exchanges with whoever can be reached, so that a change is known to them when its command returns.
SyncReport spread(Agent& agent, Pool& pool);

Json address_texts(const std::vector<Address>& addresses);
const char* name_of(Membership membership);
const char* name_of(InvitationKind kind);
bool flag(const Call& call, std::string_view name);

}  // namespace waymark::api
