#include "pool/pool.hpp"

#include <stdexcept>

namespace waymark {
namespace {

constexpr std::chrono::days kMarkLifetime{730};

std::string text_of(const std::optional<Address>& address) { return address ? address->text() : ""; }

std::tuple<PoolKey, Seed, Seed> stored_keys(Database& db, PoolId id) {
  const auto keys =
      db.row<PoolKey, Seed, Seed>("SELECT key, member_seed, device_seed FROM pools WHERE id = ?", id);
  if (!keys) throw std::logic_error("the pool has not been reserved");
  return *keys;
}

}  // namespace

PoolId Pool::reserve(Database& db, const std::optional<PoolKey>& key, const Random& random) {
  if (const auto earlier = db.value<PoolId>("SELECT id FROM pools WHERE key = ?", key)) return *earlier;
  const Seed member = draw<32>(random);
  db.run("INSERT INTO pools (key, member_seed, device_seed) VALUES (?, ?, ?)",
         key.value_or(SigningKey(member).public_key()), member, draw<32>(random));
  return PoolId{db.last_inserted()};
}

Pool::Pool(Database& db, PoolId id, const Random& random) : Pool(db, id, random, stored_keys(db, id)) {}

Pool::Pool(Database& db, PoolId id, const Random& random, const Keys& keys)
    : db_(db),
      id_(id),
      random_(random),
      member_(std::get<1>(keys)),
      device_(std::get<2>(keys)),
      replica_(db, id, std::get<0>(keys), member_.public_key()) {
  db.each<std::optional<Instant>, std::string, std::string, std::string_view, std::string_view, int, int>(
      "SELECT joined, name, my_name, listen, address, experience, competence FROM pools WHERE id = ?",
      [&](std::optional<Instant> joined, std::string name, std::string my_name, std::string_view listen,
          std::string_view address, int experience, int competence) {
        settings_ = {joined,
                     std::move(name),
                     std::move(my_name),
                     parse_address(listen),
                     parse_address(address),
                     {experience, competence}};
      },
      id);
}

void Pool::save(PoolSettings settings) {
  db_.run(
      "UPDATE pools SET joined = ?, name = nullif(?, ''), my_name = ?, listen = ?, address = ?, experience = "
      "?, "
      "competence = ? WHERE id = ?",
      settings.joined, settings.name, settings.my_name, text_of(settings.listen), text_of(settings.address),
      settings.levels.experience, settings.levels.competence, id_);
  settings_ = std::move(settings);
}

Record Pool::seal(const SigningKey& signer, Content content, Instant now, Day expires) const {
  return seal_record(replica_.pool(), signer, {member(), day_of(now), expires}, std::move(content), random_);
}

void Pool::publish(std::vector<Record> records) {
  replica_.add(records);
  if (!records.empty()) throw std::logic_error("this device is not in the pool's roster");
}

void Pool::found(const std::string& name, Instant now) {
  publish({seal(member_, Charter{name}, now), certify_device(now)});
}

Record Pool::certify_device(Instant now) const {
  return seal(member_, prove_device(replica_.pool(), member(), device_), now);
}

Invite Pool::invite(const Peer& door, std::chrono::days lifetime, Instant now) {
  Invite invite{.pool = replica_.pool(),
                .pool_name = roster().name(),
                .inviter = member(),
                .inviter_name = settings_.my_name,
                .seed = draw<32>(random_),
                .door = door.device,
                .addresses = door.addresses,
                .expires = day_of(now) + lifetime};
  publish(
      {seal(device_, Invitation{SigningKey(invite.seed).public_key(), door.device}, now, invite.expires)});
  return invite;
}

Admission Pool::apply_with(const Invite& invite) const {
  return prove_admission(replica_.pool(), SigningKey(invite.seed), invite.inviter, member_);
}

bool Pool::admit(const Admission& admission, Record device, Instant now) {
  if (!roster().awaits(admission, device_.public_key(), day_of(now)) ||
      !is_proven(replica_.pool(), admission) || !std::holds_alternative<Device>(device.content) ||
      device.by.member != admission.member || device.device != admission.member) {
    return false;
  }
  if (!roster().has_member(admission.member)) publish({seal(device_, admission, now), std::move(device)});
  return true;
}

void Pool::announce(Instant now) {
  const Card* held = roster().card(member(), device_.public_key());
  Card card{held == nullptr ? 0 : held->revision, settings_.my_name, addresses_, settings_.levels};
  if (held != nullptr && *held == card) return;
  ++card.revision;
  publish({seal(device_, std::move(card), now)});
}

Record Pool::seal_mark(Mark mark, Day searched, Instant now) const {
  return seal_record(replica_.pool(), device_, {member(), searched, day_of(now) + kMarkLifetime},
                     std::move(mark), random_);
}

void Pool::retract(const std::vector<RecordKey>& marks) {
  std::vector<Record> records;
  records.reserve(marks.size());
  for (const RecordKey& mark : marks) records.push_back(seal(device_, Retraction{mark}, day_of(mark)));
  publish(std::move(records));
}

}  // namespace waymark
