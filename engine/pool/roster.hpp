// Who belongs to a pool, as its records say. It only grows and reads no clock, so any two members who hold
// the same records have the same roster, whatever the order of arrival.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pool/record.hpp"

namespace waymark {

struct Member {
  PublicKey key{};
  std::optional<std::size_t> inviter;  // An earlier member of the list; empty for the founder.
  std::string name;
  Levels levels;
  std::vector<Address> addresses;
};

// The start of the key, as people see it.
std::string member_id(const PublicKey& member);

// A device that listens.
struct Peer {
  PublicKey device{};
  std::string name;
  std::vector<Address> addresses;
};

class Roster {
 public:
  explicit Roster(const PoolKey& pool) : pool_(pool), inviters_{{pool, {}}} {}

  // Whether the records so far make this one valid. A no may turn into a yes; a yes is final.
  bool accepts(const Record& record) const;
  void apply(const Record& record);

  // Rises with each change.
  std::uint64_t version() const { return version_; }

  const std::string& name() const { return name_; }
  std::size_t size() const { return inviters_.size(); }
  bool has_member(const PublicKey& member) const { return inviters_.contains(member); }
  bool has_device(const PublicKey& member, const PublicKey& device) const {
    return devices_.contains({member, device});
  }

  // The invitation tree, breadth first. A member admitted twice stands under the inviter who comes first.
  std::vector<Member> members() const;
  std::vector<Peer> peers() const;
  const Card* card(const PublicKey& member, const PublicKey& device) const;

  // The device that connects with this key, and its member's name.
  std::optional<Peer> device_at(const CurveKey& key) const;

  // Whether `door` may still admit the holder of the invitation that connects with this key, or has this
  // record.
  bool awaits(const CurveKey& key, const PublicKey& door, Day today) const;
  bool awaits(const Admission& admission, const PublicKey& door, Day today) const;

 private:
  using MemberDevice = std::pair<PublicKey, PublicKey>;
  struct Invited {
    PublicKey key{};
    PublicKey inviter{};
    PublicKey door{};
    auto operator<=>(const Invited&) const = default;
  };
  struct HeldCard {
    Card card;
    RecordKey key{};
    bool yields_to(const HeldCard& other) const {
      return std::tie(card.revision, key) < std::tie(other.card.revision, other.key);
    }
  };

  bool is_open(const Invited& invited, Day today) const;
  Member describe(const PublicKey& member, std::optional<std::size_t> inviter) const;

  PoolKey pool_;
  std::string name_;
  RecordKey charter_{};
  std::uint64_t version_ = 0;
  std::map<PublicKey, std::set<PublicKey>> inviters_;  // Of each member.
  std::set<MemberDevice> devices_;
  std::map<CurveKey, MemberDevice> devices_by_curve_;
  std::map<MemberDevice, HeldCard> cards_;
  std::map<Invited, Day> invitations_;  // With the last day of each.
  std::multimap<CurveKey, Invited> invitations_by_curve_;
  std::set<PublicKey> used_invitations_;
};

}  // namespace waymark
