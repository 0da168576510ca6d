// An invitation as people pass it on: all that a newcomer needs to reach a door and be let in, once.
#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "pool/content.hpp"

namespace waymark {

struct Invite {
  PoolKey pool{};
  std::string pool_name;
  PublicKey inviter{};
  std::string inviter_name;
  Seed seed{};
  PublicKey door{};
  std::vector<Address> addresses;
  Day expires;
};

std::string format_invite(const Invite& invite);

// Takes it as pasted: wrapped over lines, in quotes or within a sentence's punctuation. Throws if it is
// damaged.
Invite parse_invite(std::string_view text);

}  // namespace waymark
