// The records that rest on one member's word, and what others' records say of that member.
#pragma once

#include <functional>
#include <map>

#include "pool/record.hpp"

namespace waymark {

struct Dossier {
  // An invitation, with the admissions that were made under it.
  struct Honoured {
    const Record* invitation = nullptr;
    std::vector<const Record*> admissions;
  };

  // Whether the member, or a device that has been certified so far, signed it.
  bool signed_it(const Record& record) const {
    return record.device == key || devices.contains(record.device);
  }
  // Whether it is theirs, and every removal of them keeps it.
  bool may_stand(const Record& record) const { return signed_it(record) && is_kept(record); }
  // Likewise for an administrator's act, which a dismissal has to keep too. It takes the member's own key, so
  // that a linked device which is lost can do no lasting harm.
  bool may_stand_in_office(const Record& record) const;
  // The rank of the most senior administrator whose dismissal is in force.
  std::optional<std::size_t> dismissed_by() const;

  // Fills `devices`. Returns the records that stand by it.
  std::vector<const Record*> certify_devices();
  // Those of their invitations that `wanted` accepts and that may stand.
  std::vector<Honoured> invitations(const std::function<bool(const Record&, InvitationKind)>& wanted) const;
  // Their own departure, of which one that erases wins; or null.
  const Record* departure() const;

  // Of their signed records with such content that `wanted` accepts, the one with the highest revision, if
  // it has one, and then the highest key; or null.
  template <class Kind, class Wanted>
  const Record* latest(Wanted wanted) const {
    const Record* best = nullptr;
    for (const Record* record : records) {
      const auto* content = std::get_if<Kind>(&record->content);
      if (content == nullptr || !signed_it(*record) || !wanted(*record, *content)) continue;
      if constexpr (requires { content->revision; }) {
        if (best != nullptr && std::get<Kind>(best->content).revision > content->revision) continue;
      }
      best = record;
    }
    return best;
  }

  template <class Kind>
  const Record* latest() const {
    return latest<Kind>([](const Record& /*any*/, const Kind& /*content*/) { return true; });
  }

  PublicKey key{};
  std::vector<const Record*> records;  // In the order of their keys.
  std::vector<const Record*> deeds;    // Those that stand, and that no later one would replace.

  std::vector<const Record*> removals;
  std::vector<std::pair<std::size_t, const Dismissal*>> dismissals;  // With the rank of each one's author.
  std::uint32_t term = 0;        // The highest of an appointment by a senior.
  std::uint32_t named_term = 0;  // The highest in any appointment or dismissal.
  std::optional<PublicKey> appointer;
  std::optional<std::size_t> rank;
  bool in_office = false;

  std::map<PublicKey, CurveKey> devices;

 private:
  bool is_kept(const Record& record) const;
};

// The member on whose word a record of the roster rests: an admission's inviter, or else its author.
const PublicKey& sponsor_of(const Record& record);

}  // namespace waymark
