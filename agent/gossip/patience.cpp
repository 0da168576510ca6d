#include "gossip/patience.hpp"

namespace waymark {
namespace {

constexpr Millis kPerWastedRecord{500};
constexpr Millis kAllowance = 1024 * kPerWastedRecord;

}  // namespace

void Patience::charge(Meeting& meeting, Millis now) {
  const Roster& roster = meeting.replica.roster();
  const MemberDevice* device = roster.device(meeting.peer);
  if (device == nullptr) return;
  Millis& paid_up = paid_up_[roster.owner(*device).key];
  paid_up = std::max(paid_up, now) + kPerWastedRecord * std::exchange(meeting.wasted, 0);
  if (paid_up - now > kAllowance)
    throw std::invalid_argument(
        "too many records were forged or past their quota; try again in a few minutes");
}

}  // namespace waymark
