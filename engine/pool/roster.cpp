#include "pool/roster.hpp"

#include <algorithm>

namespace waymark {

std::string member_id(const PublicKey& member) { return to_hex(view(member).substr(0, 8)); }

bool outranks(const Member& admin, const Member& other) {
  return admin.admin && (!other.admin || admin.rank < other.rank);
}

bool Roster::stands(const RecordKey& key) const { return std::ranges::binary_search(standing_, key); }

Validity Roster::validity(const Record& record) const {
  const Member* author = member(record.by.member);
  if (author == nullptr) return Validity::is_void;
  const ContentTerms& terms = author->terms;
  if (record.device != author->key && std::ranges::count(terms.signers, record.device) == 0)
    return Validity::is_void;
  if (shelf_of(record.key) == Shelf::retractions) return Validity::stands;
  if (terms.erased || terms.withdrawn || record.by.day > terms.last_day) return Validity::is_void;
  return terms.withheld ? Validity::withheld : Validity::stands;
}

std::size_t Roster::size() const {
  return std::ranges::count(members_, Membership::member, &Member::membership);
}

std::vector<Peer> Roster::peers() const {
  std::vector<Peer> peers;
  for (const auto& [key, device] : devices_) {
    if (device.ended_by.empty() && device.card && !device.card->addresses.empty())
      peers.push_back({key, owner(device).name, device.card->addresses});
  }
  return peers;
}

const Member* Roster::member(const PublicKey& key) const {
  const auto found = member_places_.find(key);
  return found == member_places_.end() ? nullptr : &members_[found->second];
}

const MemberDevice* Roster::device(const PublicKey& key) const {
  const auto found = devices_.find(key);
  return found == devices_.end() ? nullptr : &found->second;
}

const MemberDevice* Roster::device_at(const CurveKey& key) const {
  const auto found = devices_by_curve_.find(key);
  return found == devices_by_curve_.end() ? nullptr : device(found->second);
}

bool Roster::has_ended(const PublicKey& device) const {
  const auto known = devices_.find(device);
  return known != devices_.end() && !known->second.ended_by.empty();
}

}  // namespace waymark
