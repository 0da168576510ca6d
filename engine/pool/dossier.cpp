#include "pool/dossier.hpp"

#include <algorithm>
#include <set>

namespace waymark {

const PublicKey& sponsor_of(const Record& record) {
  const auto* admission = std::get_if<Admission>(&record.content);
  return admission == nullptr ? record.by.member : admission->inviter;
}

bool Dossier::is_kept(const Record& record) const {
  return std::ranges::all_of(removals, [&](const Record* removal) {
    return std::ranges::binary_search(std::get<Removal>(removal->content).keeps, hash_of(record.key));
  });
}

bool Dossier::may_stand_in_office(const Record& record) const {
  return record.device == key && is_kept(record) && std::ranges::all_of(dismissals, [&](const auto& entry) {
           return entry.second->term < term ||
                  std::ranges::binary_search(entry.second->keeps, hash_of(record.key));
         });
}

std::optional<std::size_t> Dossier::dismissed_by() const {
  for (const auto& [senior, dismissal] : dismissals) {
    if (dismissal->term >= term) return senior;
  }
  return std::nullopt;
}

std::vector<const Record*> Dossier::certify_devices() {
  std::vector<const Record*> standing;
  for (const Record* record : records) {
    const auto* device = std::get_if<Device>(&record->content);
    if (device == nullptr || record->device != key || !is_kept(*record)) continue;
    devices.emplace(device->key, record->curve);
    standing.push_back(record);
  }
  for (const Honoured& link : invitations([&](const Record& record, InvitationKind kind) {
         return kind == InvitationKind::device && record.device == key;
       })) {
    standing.push_back(link.invitation);
    for (const Record* admission : link.admissions) {
      devices.emplace(std::get<Admission>(admission->content).member, admission->curve);
      standing.push_back(admission);
    }
  }
  return standing;
}

std::vector<Dossier::Honoured> Dossier::invitations(
    const std::function<bool(const Record&, InvitationKind)>& wanted) const {
  // Each of several with one key stands, or a second would undo the admissions under the first.
  std::vector<Honoured> found;
  std::multimap<PublicKey, std::size_t> places;
  for (const Record* record : records) {
    const auto* invitation = std::get_if<Invitation>(&record->content);
    if (invitation == nullptr || !wanted(*record, invitation->kind) || !may_stand(*record)) continue;
    places.emplace(invitation->key, found.size());
    found.push_back({record, {}});
  }
  // An admission's proofs can be sealed again by any door, so only the first for each newcomer stands.
  std::set<std::pair<PublicKey, PublicKey>> admitted;
  for (const Record* record : records) {
    const auto* admission = std::get_if<Admission>(&record->content);
    if (admission == nullptr || !is_kept(*record)) continue;
    const auto [first, last] = places.equal_range(admission->invitation);
    const auto place = std::find_if(first, last, [&](const auto& entry) {
      return std::ranges::count(std::get<Invitation>(found[entry.second].invitation->content).doors,
                                record->device) != 0;
    });
    if (place != last && admitted.emplace(admission->invitation, admission->member).second)
      found[place->second].admissions.push_back(record);
  }
  return found;
}

const Record* Dossier::departure() const {
  const auto latest_that = [&](bool erases) {
    return latest<Departure>([&](const Record& record, const Departure& departure) {
      return record.device == key && !departure.device && departure.erase == erases;
    });
  };
  const Record* erasing = latest_that(true);
  return erasing != nullptr ? erasing : latest_that(false);
}

}  // namespace waymark
