#include "pool/dossier.hpp"

#include <algorithm>
#include <utility>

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
  return may_stand(record) && std::ranges::all_of(dismissals, [&](const Dismissal* dismissal) {
           return dismissal->term < term || std::ranges::binary_search(dismissal->keeps, hash_of(record.key));
         });
}

bool Dossier::is_dismissed() const {
  return std::ranges::any_of(dismissals, [&](const Dismissal* dismissal) { return dismissal->term >= term; });
}

std::vector<const Record*> Dossier::certify_devices() {
  std::vector<const Record*> standing;
  if (std::exchange(certified, true)) return standing;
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
  std::vector<Honoured> found;
  std::map<PublicKey, std::size_t> places;
  for (const Record* record : records) {
    const auto* invitation = std::get_if<Invitation>(&record->content);
    if (invitation != nullptr && wanted(*record, invitation->kind) && may_stand(*record) &&
        places.emplace(invitation->key, found.size()).second)
      found.push_back({record, {}});
  }
  for (const Record* record : records) {
    const auto* admission = std::get_if<Admission>(&record->content);
    const auto place = admission == nullptr ? places.end() : places.find(admission->invitation);
    if (place == places.end() || !is_kept(*record)) continue;
    Honoured& honoured = found[place->second];
    if (std::ranges::count(std::get<Invitation>(honoured.invitation->content).doors, record->device) != 0)
      honoured.admissions.push_back(record);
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
