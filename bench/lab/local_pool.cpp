#include "lab/local_pool.hpp"

#include <limits>

#include "gossip/answer.hpp"

namespace waymark::lab {
namespace {

constexpr const char* kPoolName = "team";

}  // namespace

Pool& found_pool(Profile& founder, const std::string& my_name, Instant now) {
  Pool& pool = founder.prepare_pool();
  pool.found(kPoolName, now);
  founder.enter(pool, {.name = kPoolName, .my_name = my_name}, now);
  return pool;
}

Pool& join_pool(Pool& door, const Invite& invite, Profile& newcomer, const std::string& my_name,
                Instant now) {
  Pool& pool = newcomer.prepare_pool(invite);
  admit(door, apply_with(pool, invite, now), now);
  exchange(pool.replica(), door.replica(), {shelf_prefix(Shelf::roster)});
  newcomer.enter(pool, {.name = kPoolName, .my_name = my_name}, now, invite.open);
  return pool;
}

Pool& join_pool(Pool& inviter, Profile& newcomer, const std::string& my_name, Instant now,
                InvitationKind kind) {
  const Invite invite =
      issue_invite(inviter, {{.device = inviter.device().public_key()}}, kind, std::chrono::days(1), now);
  return join_pool(inviter, invite, newcomer, my_name, now);
}

std::size_t exchange(Meeting leader, Meeting other, const std::vector<Prefix>& filter) {
  std::size_t bytes = 0;
  const auto carry = [&](const wire::Message& message) {
    const std::string encoded = encode(message);
    bytes += encoded.size();
    return decode(encoded);
  };
  Exchange run(leader, filter);
  while (const std::optional<wire::Message> request = run.next())
    run.take(carry(answer(other, carry(*request))));
  return bytes;
}

std::size_t exchange(Replica& leader, Replica& other, const std::vector<Prefix>& filter) {
  Traffic traffic;
  return exchange({leader, other.self().device, leader.horizon(), traffic},
                  {other, leader.self().device, other.horizon(), traffic}, filter);
}

void share_everything(Profile& profile, Pool& pool, Instant now) {
  profile.outbox(pool).add_since(Instant());
  std::vector<std::string> ids;
  for (OutboxMark& entry : profile.outbox(pool).list("", 0, std::numeric_limits<std::int64_t>::max())) {
    ids.push_back(std::move(entry.id));
  }
  profile.approve(pool, ids, now);
}

}  // namespace waymark::lab
