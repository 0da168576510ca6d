// Inviting, and being let in. A door is a device that an invitation names: it judges the invitation's expiry
// and use, which depend on the time, and signs the admission, which then does not.
#pragma once

#include "pool/invite.hpp"
#include "pool/pool.hpp"

namespace waymark {

// Both throw std::invalid_argument if one has no right to.
Invite issue_invite(Pool& pool, std::vector<Peer> doors, InvitationKind kind, std::chrono::days lifetime,
                    Instant now);
void revoke(Pool& pool, const IssuedInvitation& issued, Instant now);

// What a newcomer shows at the door.
struct Application {
  Admission admission;
  std::optional<Record> device;  // A new member's first; a linked device has none.
};

Application apply_with(const Pool& pool, const Invite& invite, Instant now);

// Whether this device is a door of the invitation that connects with this key. One that has been used is let
// through to be told so: its holder would take silence for a door that has not heard of it, and try the next.
bool awaits(const Pool& pool, const CurveKey& key, Instant now);

// Throws std::invalid_argument, with a reason for the newcomer.
void admit(Pool& pool, Application application, Instant now);

}  // namespace waymark
