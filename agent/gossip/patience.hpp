// Limits how fast a member can make this one work for nothing. Quotas bound what is stored; without this, one
// who is at their quota could still keep everyone verifying and replacing their records.
#pragma once

#include <map>

#include "gossip/meeting.hpp"

namespace waymark {

class Patience {
 public:
  // Takes over the meeting's count of wasted records. Throws if its peer has had more than their share.
  void charge(Meeting& meeting, Millis now);

 private:
  std::map<PublicKey, Millis> paid_up_;  // When each member will have been forgiven.
};

}  // namespace waymark
