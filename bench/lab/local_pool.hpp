// Pools whose members are all in this process. Their records are the real ones; only the sockets are missing.
#pragma once

#include "gossip/exchange.hpp"
#include "pool/door.hpp"
#include "profile/profile.hpp"

namespace waymark::lab {

Pool& found_pool(Profile& founder, const std::string& my_name, Instant now);

// Invites and admits the newcomer, who gets the inviter's roster.
Pool& join_pool(Pool& inviter, Profile& newcomer, const std::string& my_name, Instant now,
                InvitationKind kind = InvitationKind::single);
Pool& join_pool(Pool& door, const Invite& invite, Profile& newcomer, const std::string& my_name, Instant now);

// Runs an exchange that `leader` leads. Returns how many bytes it took.
std::size_t exchange(Meeting leader, Meeting other, const std::vector<Prefix>& filter = whole_pool());
// Likewise, with clocks that stand still.
std::size_t exchange(Replica& leader, Replica& other, const std::vector<Prefix>& filter = whole_pool());

// Approves every mark of the profile's, imported or not.
void share_everything(Profile& profile, Pool& pool, Instant now);

}  // namespace waymark::lab
