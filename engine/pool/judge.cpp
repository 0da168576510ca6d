// Decides which of the roster's records stand. Records bear no trustworthy time, so conflicts go by
// seniority: first each administrator is heard, the founder first, and nobody can undo one who was heard
// earlier. Then the invitation tree is walked.
#include <algorithm>
#include <set>

#include "pool/dossier.hpp"
#include "pool/roster.hpp"

namespace waymark {
namespace {

constexpr std::size_t kShortId = 6;

// Names are chosen freely, so those who share one are told apart by their keys. Former members give way.
void tell_apart(std::vector<Member>& members) {
  std::map<std::string, std::pair<int, int>> bearers;  // Present, and all.
  for (Member& member : members) {
    if (member.name.empty()) member.name = member_id(member.key).substr(0, kShortId);
    bearers[member.name].first += static_cast<int>(member.membership == Membership::member);
    ++bearers[member.name].second;
  }
  for (Member& member : members) {
    const auto [present, all] = bearers[member.name];
    if ((member.membership == Membership::member ? present : all) > 1)
      member.name += " #" + member_id(member.key).substr(0, kShortId);
  }
}

}  // namespace

class Judge {
 public:
  Judge(const PoolKey& pool, std::span<const Record* const> records, Roster& roster)
      : roster_(roster), seniority_{pool} {
    for (const Record* record : records) dossier(sponsor_of(*record)).records.push_back(record);
  }

  void run() {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (std::size_t rank = 0; rank < seniority_.size(); ++rank) hear_admin(dossier(seniority_[rank]), rank);
    std::size_t heard = 0;
    for (const PublicKey& admin : seniority_) {
      // A junior could otherwise unseat a senior by removing their inviter.
      const std::optional<PublicKey>& appointer = dossier(admin).appointer;
      enrol({.key = admin,
             .inviter = appointer ? std::optional(roster_.member_places_.at(*appointer)) : std::nullopt});
      for (; heard < roster_.members_.size(); ++heard) hear_member(heard);
    }
    if (const Record* charter = stand(dossier(seniority_.front()).latest<Charter>()))
      roster_.name_ = std::get<Charter>(charter->content).name;
    tell_apart(roster_.members_);
    std::ranges::sort(roster_.standing_);
  }

 private:
  Dossier& dossier(const PublicKey& key) {
    Dossier& found = dossiers_[key];
    found.key = key;
    return found;
  }

  const Record* stand(const Record* record) {
    if (record != nullptr) roster_.standing_.push_back(record->key);
    return record;
  }

  void stand_as_deed(Dossier& of, const Record* record) { of.deeds.push_back(stand(record)); }

  void hear_admin(Dossier& admin, std::size_t rank) {
    admin.rank = rank;
    admin.in_office = !admin.dismissed_by() && admin.removals.empty() && admin.departure() == nullptr;
    for (const Record* record : admin.records) {
      if (admin.may_stand_in_office(*record) && carry_out(admin, *record)) stand_as_deed(admin, record);
    }
    hear_latest(admin, roster_.proposal_);
    hear_latest(admin, roster_.exercise_);
  }

  template <class Kind>
  void hear_latest(const Dossier& admin, Kind& in_force) {
    const Record* record = stand(
        admin.latest<Kind>([&](const Record& one, const Kind& /*any*/) { return one.device == admin.key; }));
    if (record != nullptr && admin.in_office && std::get<Kind>(record->content).revision > in_force.revision)
      in_force = std::get<Kind>(record->content);
  }

  // False if it is no administrator's act, or beyond this one's power.
  bool carry_out(const Dossier& admin, const Record& record) {
    if (const auto* appointment = std::get_if<Appointment>(&record.content)) {
      Dossier& subject = dossier(appointment->member);
      if (subject.rank || (subject.dismissed_by() && subject.dismissed_by() < admin.rank)) return false;
      if (!subject.appointer) seniority_.push_back(subject.key);
      subject.appointer = subject.appointer.value_or(admin.key);
      subject.term = std::max(subject.term, appointment->term);
      subject.named_term = std::max(subject.named_term, appointment->term);
      authority_.push_back(record.key);
    } else if (const auto* dismissal = std::get_if<Dismissal>(&record.content)) {
      Dossier& subject = dossier(dismissal->member);
      if (subject.rank) return false;
      subject.dismissals.emplace_back(admin.rank.value_or(0), dismissal);
      subject.named_term = std::max(subject.named_term, dismissal->term);
      authority_.push_back(record.key);
    } else if (const auto* removal = std::get_if<Removal>(&record.content)) {
      Dossier& subject = dossier(removal->member);
      if (subject.in_office || subject.key == admin.key) return false;
      subject.removals.push_back(&record);
      authority_behind_[&record] = authority_.size();
    } else if (const auto* revocation = std::get_if<Revocation>(&record.content)) {
      revoked_.insert(revocation->invitation);
    } else if (std::holds_alternative<Opening>(record.content)) {
      roster_.open_ = true;
    } else {
      return false;
    }
    return true;
  }

  void enrol(Member member) {
    if (roster_.member_places_.emplace(member.key, roster_.members_.size()).second)
      roster_.members_.push_back(std::move(member));
  }

  void hear_member(std::size_t place) {
    Member& member = roster_.members_[place];
    Dossier& of = dossier(member.key);
    for (const Record* record : of.certify_devices()) stand_as_deed(of, record);
    member.dismissed_by = of.dismissed_by();
    member.admin = of.in_office;
    member.rank = of.rank;
    member.term = of.named_term;
    member.terms.withheld = stand(of.latest<Consent>()) == nullptr && roster_.open_;
    const std::vector<RecordKey> ended_by = find_end(member, of);
    for (const auto& [key, curve] : of.devices) {
      member.terms.signers.push_back(key);
      add_device(member, of, {.key = key, .member = place, .ended_by = ended_by});
      roster_.devices_by_curve_.emplace(curve, key);
    }
    std::vector<Member> invitees = hear_invitations(place, of);
    // An administrator's revocation has been heard twice.
    std::ranges::sort(of.deeds, {}, &Record::key);
    of.deeds.erase(std::unique(of.deeds.begin(), of.deeds.end()), of.deeds.end());
    for (const Record* deed : of.deeds)
      (std::holds_alternative<Admission>(deed->content) ? member.admissions : member.deeds)
          .push_back(deed->key);
    for (Member& invitee : invitees) enrol(std::move(invitee));
  }

  // Returns the records that prove that the member has gone, if they have.
  std::vector<RecordKey> find_end(Member& member, const Dossier& of) {
    std::vector<RecordKey> proof;
    if (const Record* departure = stand(of.departure())) {
      member.membership = Membership::left;
      member.terms.withdrawn = std::get<Departure>(departure->content).erase;
      proof.push_back(departure->key);
    }
    std::vector<const Record*> removals = of.removals;
    // One who has been an administrator goes only by name, or losing the office would take them away.
    if (member.inviter && !of.rank) {
      const std::vector<const Record*>& inherited = branch_removals_[*member.inviter];
      removals.insert(removals.end(), inherited.begin(), inherited.end());
    }
    std::vector<const Record*>& handed_down = branch_removals_.emplace_back();
    for (const Record* record : removals) {
      const auto& removal = std::get<Removal>(record->content);
      member.terms.last_day = std::min(member.terms.last_day, removal.last_day);
      member.terms.erased |= removal.erase;
      if (removal.branch) handed_down.push_back(record);
    }
    if (removals.empty()) return proof;
    member.membership = Membership::removed;
    proof.push_back(removals.front()->key);
    std::copy_n(authority_.begin(), authority_behind_[removals.front()], std::back_inserter(proof));
    return proof;
  }

  void add_device(Member& member, const Dossier& of, MemberDevice device) {
    const auto departure_by = [&](const PublicKey& signer) {
      return of.latest<Departure>([&](const Record& record, const Departure& departure) {
        return departure.device == device.key && record.device == signer;
      });
    };
    const Record* disowned = departure_by(of.key);
    device.disowned = disowned != nullptr;
    if (const Record* unlinked = stand(device.disowned ? disowned : departure_by(device.key)))
      device.ended_by.push_back(unlinked->key);
    const bool in_use = device.ended_by.empty();
    if (in_use) member.devices.push_back(device.key);
    if (const Record *record = stand(of.latest<Card>(
            [&](const Record& card, const Card& /*content*/) { return card.device == device.key; }))) {
      const Card& card = device.card.emplace(std::get<Card>(record->content));
      if (member.name.empty() || in_use) member.name = card.name;
      member.levels = {std::max(member.levels.experience, card.levels.experience),
                       std::max(member.levels.competence, card.levels.competence),
                       std::max(member.levels.practice, card.levels.practice)};
      if (in_use)
        member.addresses.insert(member.addresses.end(), card.addresses.begin(), card.addresses.end());
    }
    roster_.devices_.emplace(device.key, std::move(device));
  }

  // Returns the members whom they brought in.
  std::vector<Member> hear_invitations(std::size_t place, Dossier& of) {
    std::set<PublicKey> revoked;
    for (const Record* record : of.records) {
      const auto* revocation = std::get_if<Revocation>(&record->content);
      if ((revocation == nullptr && !std::holds_alternative<Unreadable>(record->content)) ||
          !of.may_stand(*record))
        continue;
      stand_as_deed(of, record);
      if (revocation != nullptr) revoked.insert(revocation->invitation);
    }
    std::vector<Member> invitees;
    for (const Dossier::Honoured& honoured : of.invitations([&](const Record& record, InvitationKind kind) {
           return kind == InvitationKind::device ? record.device == of.key
                                                 : kind == InvitationKind::single || roster_.open_;
         })) {
      const Record& record = *honoured.invitation;
      const auto& invitation = std::get<Invitation>(record.content);
      std::map<PublicKey, RecordKey> admitted;
      for (const Record* admission : honoured.admissions)
        admitted.emplace(std::get<Admission>(admission->content).member, admission->key);
      const bool cancelled = revoked.contains(invitation.key) || revoked_.contains(invitation.key) ||
                             roster_.members_[place].membership != Membership::member ||
                             roster_.has_ended(record.device);
      roster_.invitations_.push_back(
          {invitation, place, record.curve, record.by.expires, admitted.size(), cancelled});
      if (invitation.kind == InvitationKind::device) continue;
      stand_as_deed(of, &record);
      for (const Record* admission : honoured.admissions) stand_as_deed(of, admission);
      for (const auto& [key, admission] : admitted) {
        invitees.push_back(
            {.key = key,
             .inviter = place,
             .admission = admission,
             .crowd =
                 invitation.kind == InvitationKind::reusable ? std::optional(invitation.key) : std::nullopt,
             .shares_invitation = invitation.kind == InvitationKind::single && admitted.size() > 1});
      }
    }
    return invitees;
  }

  Roster& roster_;
  std::map<PublicKey, Dossier> dossiers_;
  std::vector<PublicKey> seniority_;
  std::vector<RecordKey> authority_;  // The records that show who is an administrator, in that order.
  std::map<const Record*, std::size_t> authority_behind_;  // How many of them a removal needs.
  std::vector<std::vector<const Record*>>
      branch_removals_;          // For each member, those that end their invitees.
  std::set<PublicKey> revoked_;  // By administrators.
};

Roster::Roster(const PoolKey& pool, std::span<const Record* const> records, std::uint64_t version)
    : version_(version) {
  Judge(pool, records, *this).run();
}

}  // namespace waymark
