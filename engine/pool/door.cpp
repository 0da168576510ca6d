#include "pool/door.hpp"

#include <stdexcept>

#include "pool/administration.hpp"

namespace waymark {
namespace {

// The rest are left for removals, and for the other doors, which may be admitting at the same time.
constexpr std::size_t kDeedsForInviting = kMaxDeeds - 96;
constexpr std::size_t kAdmissionsAtOneDoor = kMaxAdmissions - 40;

const IssuedInvitation* find_awaited(const Pool& pool, const CurveKey& key, Instant now,
                                     const std::optional<PublicKey>& inviter = std::nullopt) {
  if (pool.membership() != Membership::member) return nullptr;
  const Roster& roster = pool.roster();
  const auto found = std::ranges::find_if(roster.invitations(), [&](const IssuedInvitation& issued) {
    return issued.curve == key && !issued.cancelled && pool.today(now) <= issued.expires &&
           std::ranges::count(issued.invitation.doors, pool.device().public_key()) != 0 &&
           (!inviter || roster.members()[issued.inviter].key == inviter);
  });
  return found == roster.invitations().end() ? nullptr : &*found;
}

bool is_first_device(const std::optional<Record>& record, const PublicKey& member) {
  return record && std::holds_alternative<Device>(record->content) && record->by.member == member &&
         record->device == member;
}

}  // namespace

Invite issue_invite(Pool& pool, std::vector<Peer> doors, InvitationKind kind, std::chrono::days lifetime,
                    Instant now) {
  if (pool.me().deeds.size() >= kDeedsForInviting)
    throw std::invalid_argument(
        "you have used up your invitations to this pool; another member has to invite");
  if (kind == InvitationKind::reusable && !pool.roster().is_open()) {
    throw std::invalid_argument(pool.settings().name +
                                " is closed, so each invitation is for one person; see `waymark pool open`");
  }
  Invite invite{.pool = pool.replica().pool(),
                .pool_name = pool.roster().name(),
                .open = pool.roster().is_open(),
                .kind = kind,
                .inviter = pool.member(),
                .inviter_name = pool.settings().my_name,
                .seed = draw<32>(pool.random()),
                .doors = std::move(doors),
                .expires = std::min(pool.today(now) + lifetime, kNever)};
  Invitation invitation{.key = SigningKey(invite.seed).public_key(), .kind = kind};
  for (const Peer& door : invite.doors) invitation.doors.push_back(door.device);
  const SigningKey& signer = kind == InvitationKind::device ? pool.member_key() : pool.device();
  pool.publish({pool.seal(signer, std::move(invitation), now, invite.expires)});
  return invite;
}

void revoke(Pool& pool, const IssuedInvitation& issued, Instant now) {
  const bool own = pool.roster().members()[issued.inviter].key == pool.me().key;
  if (!own) require_admin(pool);
  pool.publish({pool.seal(own ? pool.device() : pool.member_key(), Revocation{issued.invitation.key}, now)});
}

Application apply_with(const Pool& pool, const Invite& invite, Instant now) {
  const SigningKey invitation(invite.seed);
  if (pool.is_linked()) return {prove_admission(invite.pool, invitation, invite.inviter, pool.device()), {}};
  return {prove_admission(invite.pool, invitation, invite.inviter, pool.member_key()),
          pool.certify_device(now)};
}

bool awaits(const Pool& pool, const CurveKey& key, Instant now) {
  return find_awaited(pool, key, now) != nullptr;
}

void admit(Pool& pool, Application application, Instant now) {
  const Roster& roster = pool.roster();
  const Admission& admission = application.admission;
  const IssuedInvitation* issued =
      find_awaited(pool, curve_key(admission.invitation).value_or(CurveKey()), now, admission.inviter);
  if (issued == nullptr) throw std::invalid_argument("the invitation has been revoked or has expired");
  const bool links = issued->invitation.kind == InvitationKind::device;
  if (!is_proven(pool.replica().pool(), admission) ||
      (!links && !is_first_device(application.device, admission.member)))
    throw std::invalid_argument("the request to join is not valid");
  if (links ? roster.device(admission.member) != nullptr : roster.member(admission.member) != nullptr) return;
  if (!issued->is_open(pool.today(now)))
    throw std::invalid_argument("the invitation has been used; ask for a new one");
  if (roster.members()[issued->inviter].admissions.size() >= kAdmissionsAtOneDoor ||
      roster.members().size() >= kMaxMembers)
    throw std::invalid_argument("the inviter or the pool has no room for another member");
  std::vector<Record> records{pool.seal(pool.device(), admission, now)};
  if (!links && application.device) records.push_back(*std::move(application.device));
  pool.publish(std::move(records));
}

}  // namespace waymark
