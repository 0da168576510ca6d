#include "pool/pool.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "pool/administration.hpp"

namespace waymark {
namespace {

constexpr std::chrono::days kMarkLifetime{730};

std::string text_of(const std::optional<Address>& address) { return address ? address->text() : ""; }

auto stored_keys(Database& db, PoolId id) {
  const auto keys = db.row<PoolKey, Seed, Seed, std::optional<PublicKey>>(
      "SELECT key, member_seed, device_seed, linked FROM pools WHERE id = ?", id);
  if (!keys) throw std::logic_error("the pool has not been reserved");
  return *keys;
}

}  // namespace

PoolId Pool::reserve(Database& db, const std::optional<PoolKey>& key, const std::optional<PublicKey>& linked,
                     const Random& random) {
  if (const auto earlier = db.value<PoolId>(
          "SELECT id FROM pools WHERE key = ? AND linked IS ? AND joined IS NULL", key, linked))
    return *earlier;
  const Seed member = draw<32>(random);
  db.run("INSERT INTO pools (key, member_seed, linked, device_seed) VALUES (?, ?, ?, ?)",
         key.value_or(SigningKey(member).public_key()), member, linked, draw<32>(random));
  return PoolId{db.last_inserted()};
}

Pool::Pool(Database& db, PoolId id, const Random& random) : Pool(db, id, random, stored_keys(db, id)) {}

Pool::Pool(Database& db, PoolId id, const Random& random, const Keys& keys)
    : db_(db),
      id_(id),
      random_(random),
      member_(std::get<1>(keys)),
      device_(std::get<2>(keys)),
      replica_(db, id, std::get<0>(keys),
               {std::get<3>(keys).value_or(member_.public_key()), device_.public_key()}) {
  db.each<std::optional<Instant>, std::string, std::string, std::string_view, std::string_view, int, int,
          std::optional<int>>(
      "SELECT joined, name, my_name, listen, address, experience, competence, practice FROM pools WHERE id = "
      "?",
      [&](std::optional<Instant> joined, std::string name, std::string my_name, std::string_view listen,
          std::string_view address, int experience, int competence, std::optional<int> practice) {
        settings_ = {joined,
                     std::move(name),
                     std::move(my_name),
                     parse_address(listen),
                     parse_address(address),
                     {experience, competence, practice}};
      },
      id);
}

void Pool::save(PoolSettings settings) {
  db_.run(
      "UPDATE pools SET joined = ?, name = nullif(?, ''), my_name = ?, listen = ?, address = ?, "
      "experience = ?, competence = ?, practice = ? WHERE id = ?",
      settings.joined, settings.name, settings.my_name, text_of(settings.listen), text_of(settings.address),
      settings.levels.experience, settings.levels.competence, settings.levels.practice, id_);
  settings_ = std::move(settings);
}

const SigningKey& Pool::member_key() const {
  if (is_linked()) throw std::invalid_argument("only the device with which you joined the pool can do that");
  return member_;
}

Membership Pool::membership() const {
  const MemberDevice* mine = roster().device(device_.public_key());
  if (mine == nullptr) return Membership::removed;
  if (mine->ended_by.empty()) return Membership::member;
  return roster().owner(*mine).membership == Membership::removed ? Membership::removed : Membership::left;
}

const Member& Pool::me() const {
  const Member* found = roster().member(member());
  if (found != nullptr && membership() == Membership::member) return *found;
  throw std::invalid_argument(
      fmt::format("you {} {}; it takes a new invitation to join again",
                  membership() == Membership::left ? "have left" : "were removed from", settings_.name));
}

bool Pool::may_share() const { return membership() == Membership::member && !me().terms.withheld; }

bool Pool::needs_network() const {
  return settings_.joined &&
         (membership() == Membership::member || replica_.has_undelivered() || is_last_listener());
}

bool Pool::is_last_listener() const {
  return membership() == Membership::left && settings_.listen && roster().size() > 0 &&
         roster().peers().empty();
}

Record Pool::seal(const SigningKey& signer, Content content, Instant now, Day expires) const {
  return seal_record(replica_.pool(), signer, {member(), today(now), expires}, std::move(content), random_);
}

void Pool::publish(std::vector<Record> records) {
  std::vector<RecordKey> deeds;
  for (const Record& record : records) {
    if (record.bytes.size() > kMaxRecordBytes)
      throw std::invalid_argument("that is over the limit of 20 KiB for one record");
    if (shelf_of(record.key) == Shelf::roster) deeds.push_back(record.key);
  }
  replica_.add(records);
  if (!std::ranges::all_of(deeds, [&](const RecordKey& key) { return roster().stands(key); })) {
    throw std::invalid_argument(
        "the pool cannot take that record: you have used your 576 invitations and acts of administration");
  }
}

void Pool::found(const std::string& name, Instant now) {
  publish({seal(member_, Charter{name}, now), certify_device(now)});
}

Record Pool::certify_device(Instant now) const {
  return seal(member_key(), prove_device(replica_.pool(), member(), device_), now);
}

bool Pool::announce(Instant now) {
  if (membership() != Membership::member) return false;
  const std::optional<Card>& held = roster().device(device_.public_key())->card;
  Card card{held ? held->revision : 0, settings_.my_name, addresses_, settings_.levels};
  if (held == card) return false;
  ++card.revision;
  publish({seal(device_, std::move(card), now)});
  return true;
}

Record Pool::seal_mark(Mark mark, Day searched, Instant now) const {
  if (me().terms.withheld) {
    throw std::invalid_argument(settings_.name +
                                " has been opened to anyone with a reusable invitation; your marks are "
                                "withheld until `waymark pool agree`");
  }
  return seal_record(replica_.pool(), device_,
                     {member(), searched, std::min(today(now) + kMarkLifetime, kNever)}, std::move(mark),
                     random_);
}

void Pool::retract(const std::vector<RecordKey>& marks, Instant now) {
  std::vector<Record> records;
  records.reserve(marks.size());
  for (const RecordKey& mark : marks) records.push_back(seal(device_, Retraction{mark}, now));
  publish(std::move(records));
}

void Pool::agree(Instant now) {
  if (me().terms.withheld) publish({seal(device_, Consent{}, now)});
  if (!roster().is_open())
    throw std::invalid_argument(settings_.name + " is closed, so there is nothing to agree to");
}

void Pool::propose(std::vector<std::string> hosts, std::vector<std::string> internal_hosts, Instant now) {
  require_admin(*this);
  if (hosts.size() + internal_hosts.size() > kMaxProposedHosts)
    throw std::invalid_argument("a proposal can name at most 256 hosts");
  publish(
      {seal(member_, Proposal{roster().proposal().revision + 1, std::move(hosts), std::move(internal_hosts)},
            now)});
}

void Pool::leave(bool erase, Instant now) {
  const Member* known = roster().member(member());
  const bool present = membership() == Membership::member;
  if (erase) {
    if (is_linked()) {
      throw std::invalid_argument(
          "only the device with which you joined can erase all your marks; this one can only unlink itself");
    }
    if (known != nullptr && !known->terms.withdrawn) publish({seal(member_, Departure{.erase = true}, now)});
  } else if (present) {
    publish({is_linked() ? seal(device_, Departure{device_.public_key()}, now)
                         : seal(member_, Departure{}, now)});
  }
}

void Pool::unlink(const PublicKey& device, Instant now) {
  if (device == device_.public_key() || std::ranges::count(me().devices, device) == 0)
    throw std::invalid_argument(
        "that is not another device of yours; to end this one's access, leave the pool");
  publish({seal(member_key(), Departure{device}, now)});
}

}  // namespace waymark
