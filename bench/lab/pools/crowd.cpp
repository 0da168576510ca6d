#include "lab/pools/crowd.hpp"

#include "daemon/shared_profile.hpp"
#include "lab/local_pool.hpp"

namespace waymark::lab {
namespace {

constexpr std::size_t kInviteesEach = 8;
constexpr std::size_t kMarksPerCommit = 20'000;
constexpr std::chrono::days kLifetime{730};

}  // namespace

Crowd::Crowd(const GossipOptions& options)
    : workload(options.logs, options.seed),
      now(wall_clock()),
      profile(std::make_unique<Profile>(agent.folder() / "waymark.db", seeded_random(0))),
      pool(&found_pool(*profile, "founder", now)),
      pool_key_(pool->replica().pool()),
      random_(seeded_random(options.seed + 1)) {
  std::vector<Record> records;
  for (std::size_t index = 0; index + 1 < options.members; ++index) {
    const Keys& keys = members_.emplace_back(SigningKey(draw<32>(random_)), SigningKey(draw<32>(random_)));
    const SigningKey invitation(draw<32>(random_));
    const Invitation offer{invitation.public_key(), {pool->device().public_key()}};
    records.push_back(index == 0 ? pool->seal(pool->device(), offer, now)
                                 : seal((index - 1) / kInviteesEach, offer));
    const PublicKey inviter = records.back().by.member;
    records.push_back(
        pool->seal(pool->device(), prove_admission(pool_key_, invitation, inviter, keys.key), now));
    records.push_back(seal_record(pool_key_, keys.key, {member(index), day_of(now)},
                                  prove_device(pool_key_, member(index), keys.device), random_));
    records.push_back(seal(index, Card{1, "member-" + std::to_string(index)}));
  }
  pool->publish(std::move(records));
}

Record Crowd::seal(std::size_t author, Content content, std::chrono::days age) const {
  const Day day = day_of(now) - age;
  const Day expires = std::holds_alternative<Mark>(content) ? day + kLifetime : kNever;
  return seal_record(pool_key_, device(author), {member(author), day, expires}, std::move(content), random_);
}

std::vector<Record> Crowd::marks(std::size_t count, std::size_t days, std::size_t authors) {
  std::vector<Record> records;
  records.reserve(count);
  for (std::size_t left = count; left-- > 0;) {
    const std::size_t author = workload.below(authors == 0 ? members_.size() : authors);
    records.push_back(seal(author, workload.mark(), std::chrono::days(days * left / count)));
  }
  return records;
}

Peer Crowd::serve() {
  Peer peer{pool->device().public_key(), "founder"};
  pool = nullptr;
  profile.reset();
  const Json listening = agent.call("pool.listen", {{"listen", "127.0.0.1:0"}});
  peer.addresses.push_back(
      parse_address(listening.at("addresses").at(0).get<std::string>()).value_or(Address()));
  return peer;
}

void store(Pool& pool, const std::vector<Record>& records) {
  std::vector<Record> batch;
  for (const Record& record : records) {
    batch.push_back(record);
    if (batch.size() == kMarksPerCommit || &record == &records.back()) pool.replica().add(batch);
  }
}

Calls call(zmq::context_t& context, const SigningKey& key, const Peer& peer) {
  Calls calls = connect(context, key, {peer});
  if (calls.empty()) throw std::runtime_error("the agent refused a member");
  return calls;
}

}  // namespace waymark::lab
