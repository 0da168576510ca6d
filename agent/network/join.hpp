#pragma once

#include "daemon/shared_profile.hpp"

namespace waymark {

// Shows the invitation at its door and takes in the pool's records. Blocks. Safe to repeat after a failure,
// even if the door had already counted the invitation as used.
void enter_pool(SharedProfile& profile, Pool& pool, const Invite& invite);

// For a member: exchanges with the invitation's door, and so learns where the others are. Leaves it unused.
void find_pool(SharedProfile& profile, Pool& pool, const Invite& invite);

}  // namespace waymark
