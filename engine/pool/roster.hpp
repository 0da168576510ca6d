// Who belongs to a pool, as its records say. It is a function of a set of records and reads no clock, so any
// two members who hold the same records have the same roster, whatever the order of arrival.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pool/record.hpp"

namespace waymark {

// A member's deeds are the roster's records that rest on their word, and that no later one replaces. Doors
// sign the admissions among them, so those are counted apart. A removal has to be able to list them all.
inline constexpr std::size_t kMaxDeeds = 576;
inline constexpr std::size_t kMaxAdmissions = 640;
inline constexpr std::size_t kMaxMembers = 16384;

enum class Membership : std::uint8_t { member, left, removed };

// What decides the fate of a member's content.
struct ContentTerms {
  std::vector<PublicKey> signers;  // Every device that they have had.
  Day last_day = kNever;
  bool erased = false;     // By a removal.
  bool withdrawn = false;  // By their own departure.
  bool withheld = false;   // The pool has been opened, and they have not agreed.
  bool operator==(const ContentTerms&) const = default;
};

struct Member {
  PublicKey key{};
  std::optional<std::size_t> inviter;  // An earlier member of the list; empty for the founder.
  RecordKey admission{};
  std::optional<PublicKey> crowd;  // Their invitation's key, if it was reusable.
  bool shares_invitation = false;  // One for a single person, with somebody else.
  Membership membership = Membership::member;

  bool admin = false;
  std::optional<std::size_t> rank;          // Of one who has ever been an administrator. The founder's is 0.
  std::optional<std::size_t> dismissed_by;  // A rank.
  std::uint32_t term = 0;                   // The highest that an appointment or dismissal names.

  std::string name;
  Levels levels;
  std::vector<Address> addresses;
  std::vector<PublicKey> devices;  // Those in use.
  std::vector<RecordKey> deeds;
  std::vector<RecordKey> admissions;  // Under their invitations.
  ContentTerms terms;
};

// The start of a key, as people see it.
std::string member_id(const PublicKey& member);

// Whether the one may dismiss or remove the other.
bool outranks(const Member& admin, const Member& other);

struct MemberDevice {
  PublicKey key{};
  std::size_t member = 0;
  std::optional<Card> card;
  bool disowned = false;            // Its member has unlinked it from another device.
  std::vector<RecordKey> ended_by;  // The records that prove that it has no access. Empty while it has.
};

struct IssuedInvitation {
  Invitation invitation;
  std::size_t inviter = 0;
  CurveKey curve{};
  Day expires;
  std::size_t uses = 0;
  bool cancelled = false;  // Revoked, or its inviter or their device has gone.

  bool is_open(Day today) const {
    return !cancelled && today <= expires && (uses == 0 || invitation.kind == InvitationKind::reusable);
  }
};

// A device that listens.
struct Peer {
  PublicKey device{};
  std::string name;
  std::vector<Address> addresses;
};

// What is to become of a retraction or of content.
enum class Validity : std::uint8_t { stands, withheld, is_void };

class Roster {
 public:
  // `records` are in the order of their keys.
  Roster(const PoolKey& pool, std::span<const Record* const> records, std::uint64_t version);

  // Whether one of those records is valid, given the others. The rest are not to be stored.
  bool stands(const RecordKey& key) const;
  Validity validity(const Record& record) const;

  // Rises with each change.
  std::uint64_t version() const { return version_; }

  const std::string& name() const { return name_; }
  bool is_open() const { return open_; }
  // Each is the latest of an administrator in office.
  const Proposal& proposal() const { return proposal_; }
  const Exercise& exercise() const { return exercise_; }

  // The invitation tree, breadth first, with former members. One who was admitted twice stands under the
  // inviter who comes first.
  const std::vector<Member>& members() const { return members_; }
  // Without former members.
  std::size_t size() const;
  const std::vector<IssuedInvitation>& invitations() const { return invitations_; }
  // Those that have access.
  std::vector<Peer> peers() const;

  // Each is null if there is none, present or former.
  const Member* member(const PublicKey& key) const;
  const MemberDevice* device(const PublicKey& key) const;
  const MemberDevice* device_at(const CurveKey& key) const;

  const Member& owner(const MemberDevice& device) const { return members_[device.member]; }
  bool has_ended(const PublicKey& device) const;

 private:
  friend class Judge;

  std::uint64_t version_;
  std::string name_;
  bool open_ = false;
  Proposal proposal_;
  Exercise exercise_;
  std::vector<RecordKey> standing_;  // Sorted.
  std::vector<Member> members_;
  std::map<PublicKey, std::size_t> member_places_;
  std::map<PublicKey, MemberDevice> devices_;
  std::map<CurveKey, PublicKey> devices_by_curve_;
  std::vector<IssuedInvitation> invitations_;
};

}  // namespace waymark
