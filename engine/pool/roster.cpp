#include "pool/roster.hpp"

#include <algorithm>

namespace waymark {
namespace {

constexpr std::size_t kShortId = 6;

}  // namespace

std::string member_id(const PublicKey& member) { return to_hex(view(member).substr(0, 8)); }

bool Roster::accepts(const Record& record) const {
  const PublicKey& member = record.by.member;
  if (!has_member(member) || (record.device != member && !has_device(member, record.device))) return false;
  const auto* admission = std::get_if<Admission>(&record.content);
  return admission == nullptr ||
         invitations_.contains({admission->invitation, admission->inviter, record.device});
}

void Roster::apply(const Record& record) {
  const PublicKey& member = record.by.member;
  if (const auto* charter = std::get_if<Charter>(&record.content)) {
    if (member != pool_ || record.key < charter_) return;
    name_ = charter->name;
    charter_ = record.key;
  } else if (const auto* device = std::get_if<Device>(&record.content)) {
    const std::optional<CurveKey> curve = curve_key(device->key);
    if (record.device != member || !curve) return;
    devices_.insert({member, device->key});
    devices_by_curve_.try_emplace(*curve, member, device->key);
  } else if (const auto* invitation = std::get_if<Invitation>(&record.content)) {
    const Invited invited{invitation->key, member, invitation->door};
    invitations_[invited] = std::max(invitations_[invited], record.by.expires);
    if (const std::optional<CurveKey> curve = curve_key(invited.key))
      invitations_by_curve_.emplace(*curve, invited);
  } else if (const auto* admission = std::get_if<Admission>(&record.content)) {
    inviters_[admission->member].insert(admission->inviter);
    used_invitations_.insert(admission->invitation);
  } else if (const auto* card = std::get_if<Card>(&record.content)) {
    const HeldCard offered{*card, record.key};
    HeldCard& held = cards_.try_emplace({member, record.device}, offered).first->second;
    if (held.yields_to(offered)) held = offered;
  } else {
    return;
  }
  ++version_;
}

Member Roster::describe(const PublicKey& member, std::optional<std::size_t> inviter) const {
  Member described{.key = member, .inviter = inviter};
  const HeldCard* latest = nullptr;
  for (auto held = cards_.lower_bound({member, {}}); held != cards_.end() && held->first.first == member;
       ++held) {
    const std::vector<Address>& addresses = held->second.card.addresses;
    described.addresses.insert(described.addresses.end(), addresses.begin(), addresses.end());
    if (latest == nullptr || latest->yields_to(held->second)) latest = &held->second;
  }
  if (latest != nullptr) {
    described.name = latest->card.name;
    described.levels = latest->card.levels;
  }
  if (described.name.empty()) described.name = member_id(member).substr(0, kShortId);
  return described;
}

std::vector<Member> Roster::members() const {
  std::multimap<PublicKey, PublicKey> invited_by;
  for (const auto& [member, inviters] : inviters_) {
    for (const PublicKey& inviter : inviters) invited_by.emplace(inviter, member);
  }
  std::vector<Member> members{describe(pool_, std::nullopt)};
  std::set<PublicKey> placed{pool_};
  for (std::size_t index = 0; index < members.size(); ++index) {
    for (auto [edge, end] = invited_by.equal_range(members[index].key); edge != end; ++edge) {
      if (placed.insert(edge->second).second) members.push_back(describe(edge->second, index));
    }
  }
  // Names are chosen freely, so those who share one are told apart by their keys.
  std::map<std::string, int> bearers;
  for (const Member& member : members) ++bearers[member.name];
  for (Member& member : members) {
    if (bearers[member.name] > 1) member.name += " #" + member_id(member.key).substr(0, kShortId);
  }
  return members;
}

std::vector<Peer> Roster::peers() const {
  std::vector<Peer> peers;
  for (const auto& [owner, held] : cards_) {
    if (held.card.addresses.empty() || !devices_.contains(owner)) continue;
    peers.push_back({owner.second, describe(owner.first, std::nullopt).name, held.card.addresses});
  }
  return peers;
}

const Card* Roster::card(const PublicKey& member, const PublicKey& device) const {
  const auto held = cards_.find({member, device});
  return held == cards_.end() ? nullptr : &held->second.card;
}

std::optional<Peer> Roster::device_at(const CurveKey& key) const {
  const auto found = devices_by_curve_.find(key);
  if (found == devices_by_curve_.end()) return std::nullopt;
  return Peer{.device = found->second.second, .name = describe(found->second.first, std::nullopt).name};
}

bool Roster::is_open(const Invited& invited, Day today) const {
  const auto found = invitations_.find(invited);
  return found != invitations_.end() && today <= found->second && !used_invitations_.contains(invited.key);
}

bool Roster::awaits(const CurveKey& key, const PublicKey& door, Day today) const {
  const auto [first, last] = invitations_by_curve_.equal_range(key);
  return std::any_of(first, last, [&](const auto& entry) {
    return entry.second.door == door && is_open(entry.second, today);
  });
}

bool Roster::awaits(const Admission& admission, const PublicKey& door, Day today) const {
  return is_open({admission.invitation, admission.inviter, door}, today);
}

}  // namespace waymark
