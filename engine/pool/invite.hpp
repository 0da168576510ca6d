// An invitation as people pass it on: all that a newcomer needs to reach a door and be let in.
#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "pool/roster.hpp"

namespace waymark {

struct Invite {
  PoolKey pool{};
  std::string pool_name;
  bool open = false;
  InvitationKind kind = InvitationKind::single;
  PublicKey inviter{};
  std::string inviter_name;
  Seed seed{};
  std::vector<Peer> doors;
  Day expires;
};

std::string format_invite(const Invite& invite);

// Takes it as pasted: wrapped over lines, in quotes or within a sentence's punctuation. Throws if it is
// damaged.
Invite parse_invite(std::string_view text);

}  // namespace waymark
