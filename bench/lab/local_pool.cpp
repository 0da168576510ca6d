#include "lab/local_pool.hpp"

#include <limits>

namespace waymark::lab {
namespace {

constexpr const char* kPoolName = "team";

}  // namespace

Pool& found_pool(Profile& founder, const std::string& my_name, Instant now) {
  Pool& pool = founder.prepare_pool(std::nullopt);
  pool.found(kPoolName, now);
  founder.enter(pool, {.name = kPoolName, .my_name = my_name}, now);
  return pool;
}

Pool& join_pool(Pool& inviter, Profile& newcomer, const std::string& my_name, Instant now) {
  const Invite invite = inviter.invite({.device = inviter.device().public_key()}, std::chrono::days(1), now);
  Pool& pool = newcomer.prepare_pool(invite.pool);
  if (!inviter.admit(pool.apply_with(invite), pool.certify_device(now), now))
    throw std::logic_error("not admitted");
  exchange(pool.replica(), inviter.replica(), {shelf_prefix(Shelf::roster)});
  newcomer.enter(pool, {.name = kPoolName, .my_name = my_name}, now);
  return pool;
}

std::size_t exchange(Replica& leader, Replica& other, const std::vector<Prefix>& filter) {
  Traffic traffic;
  std::size_t bytes = 0;
  const auto carry = [&](const wire::Message& message) {
    const std::string encoded = encode(message);
    bytes += encoded.size();
    return decode(encoded);
  };
  Exchange run(leader, traffic, filter);
  while (const std::optional<wire::Message> request = run.next())
    run.take(carry(answer(other, carry(*request), traffic)));
  return bytes;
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
