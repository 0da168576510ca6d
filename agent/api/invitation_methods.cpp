// Making, reading and cancelling invitations.
#include <fmt/format.h>

#include "api/pool_json.hpp"
#include "pool/door.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

constexpr std::int64_t kInviteDays = 7;
constexpr std::int64_t kDeviceInviteDays = 1;  // Whoever has it can speak in one's name.
constexpr std::int64_t kMaxInviteDays = 90;

InvitationKind read_kind(const Call& call) {
  if (!flag(call, "device"))
    return flag(call, "reusable") ? InvitationKind::reusable : InvitationKind::single;
  if (flag(call, "reusable")) throw std::invalid_argument("an invitation for a device cannot be reusable");
  return InvitationKind::device;
}

bool reached(const SyncReport& report, const PublicKey& device) {
  return std::ranges::any_of(report.outcomes,
                             [&](const Outcome& o) { return o.device == device && o.problem.empty(); });
}

[[noreturn]] void no_door() {
  throw std::runtime_error(
      "a newcomer would have nobody to dial: you do not listen, and no member who does can be reached. "
      "Try again later, or listen with `waymark pool listen`");
}

// This device if it listens, then those that have just been reached, and then any.
std::vector<Peer> choose_doors(const Pool& pool, bool listens, const SyncReport& report) {
  const PublicKey& self = pool.device().public_key();
  std::vector<Peer> doors = pool.roster().peers();
  std::erase_if(doors, [&](const Peer& peer) { return peer.device == self; });
  std::ranges::stable_partition(doors, [&](const Peer& peer) { return reached(report, peer.device); });
  if (listens) {
    doors.insert(doors.begin(), {self, pool.me().name, pool.addresses()});
  } else if (doors.empty() || !reached(report, doors.front().device)) {
    no_door();
  }
  doors.resize(std::min(doors.size(), kMaxDoors));
  return doors;
}

}  // namespace

Json invite(const Call& call) {
  Agent& agent = call.agent;
  Pool& pool = pool_of(call);
  const InvitationKind kind = read_kind(call);
  const std::optional<JsonValue> days = call.params.find("days");
  const std::int64_t usual = kind == InvitationKind::device ? kDeviceInviteDays : kInviteDays;
  const std::chrono::days lifetime(days ? days->integer(1, kMaxInviteDays) : usual);
  const bool can_listen = agent.network.problem(pool).empty();
  const auto [listens, room_for_all] = [&] {
    const auto turn = agent.profile.lock();
    pool.me();
    return std::pair(can_listen && !pool.addresses().empty(), pool.roster().peers().size() <= kMaxDoors);
  }();
  const SyncReport before = listens && room_for_all ? SyncReport() : agent.network.sync(pool);
  const Invite made = [&, listens = listens] {
    const auto turn = agent.profile.lock();
    return issue_invite(pool, choose_doors(pool, listens, before), kind, lifetime, wall_clock());
  }();

  // The other doors have to know of it before the inviter goes to sleep.
  agent.network.wake();
  const SyncReport after = listens && made.doors.size() == 1 ? SyncReport() : agent.network.sync(pool);
  Json doors = Json::array();
  for (const Peer& door : made.doors) {
    if (door.device == pool.device().public_key() || reached(after, door.device)) doors.push_back(door.name);
  }
  if (doors.empty()) no_door();
  return {{"invite", format_invite(made)},
          {"id", member_id(SigningKey(made.seed).public_key())},
          {"kind", name_of(kind)},
          {"expires", format_day(made.expires)},
          {"doors", std::move(doors)}};
}

Json inspect_invite(const Call& call) {
  const Invite invite = parse_invite(call.params["invite"].text());
  std::vector<Address> addresses;
  for (const Peer& door : invite.doors) std::ranges::copy(door.addresses, std::back_inserter(addresses));
  return {{"pool", invite.pool_name},
          {"open", invite.open},
          {"kind", name_of(invite.kind)},
          {"inviter", invite.inviter_name},
          {"addresses", address_texts(addresses)},
          {"expires", format_day(invite.expires)}};
}

Json list_invitations(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const Pool& pool = profile->pool(call.params.text_or("pool"));
  pool.me();
  Json invitations = Json::array();
  for (const IssuedInvitation& issued : pool.roster().invitations()) {
    if (!issued.is_open(pool.today(wall_clock()))) continue;
    invitations.push_back({{"id", member_id(issued.invitation.key)},
                           {"inviter", pool.roster().members()[issued.inviter].name},
                           {"kind", name_of(issued.invitation.kind)},
                           {"expires", format_day(issued.expires)},
                           {"used", issued.uses}});
  }
  return {{"invitations", std::move(invitations)}};
}

Json revoke_invitation(const Call& call) {
  Pool& pool = pool_of(call);
  {
    const auto turn = call.agent.profile.lock();
    const std::string_view id = call.params["id"].text();
    const std::vector<IssuedInvitation>& all = pool.roster().invitations();
    const auto issued = std::ranges::find_if(all, [&](const IssuedInvitation& one) {
      return member_id(one.invitation.key) == id && one.is_open(pool.today(wall_clock()));
    });
    if (issued == all.end()) {
      throw std::invalid_argument(
          fmt::format("no invitation \"{}\" is open; `waymark pool invitations` lists them",
                      clean_text(id, kMaxNameBytes)));
    }
    revoke(pool, *issued, wall_clock());
  }
  spread(call.agent, pool);
  return Json::object();
}

}  // namespace waymark::api
