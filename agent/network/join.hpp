#pragma once

#include "daemon/shared_profile.hpp"
#include "pool/invite.hpp"

namespace waymark {

// Shows the invitation at the first of its doors that answers, and takes in the pool's records. Blocks. Safe
// to repeat after a failure, even if a door had already counted the invitation as used.
void enter_pool(SharedProfile& profile, Pool& pool, const Invite& invite);

// For a member: exchanges with one of the invitation's doors, and so learns where the others are. Leaves it
// unused.
void find_pool(SharedProfile& profile, Pool& pool, const Invite& invite);

}  // namespace waymark
