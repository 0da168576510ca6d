#include <algorithm>

#include "activity/evidence.hpp"
#include "pool/content_codec.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

using Texts = google::protobuf::RepeatedPtrField<std::string>;

// Reads the fields of a fixed size, and notes whether each had it.
class Fields {
 public:
  template <class Fixed = PublicKey>
  Fixed read(std::string_view text) {
    const std::optional<Fixed> bytes = to_bytes<Fixed>(text);
    whole &= bytes.has_value();
    return bytes.value_or(Fixed());
  }

  std::vector<RecordHash> hashes(std::string_view packed) {
    std::vector<RecordHash> all;
    for (std::size_t at = 0; at < packed.size(); at += sizeof(RecordHash))
      all.push_back(read<RecordHash>(packed.substr(at, sizeof(RecordHash))));
    std::ranges::sort(all);
    return all;
  }

  bool whole = true;
};

Content read_invitation(const wire::Invitation& in, Fields& fields) {
  if (!wire::InvitationKind_IsValid(in.kind()) || std::cmp_greater(in.doors_size(), kMaxDoors))
    return Unreadable{};
  Invitation invitation{.key = fields.read(in.key()), .kind = static_cast<InvitationKind>(in.kind())};
  for (const std::string& door : in.doors()) invitation.doors.push_back(fields.read(door));
  return invitation;
}

int level(std::uint32_t said) { return static_cast<int>(std::min<std::uint32_t>(said, kTopLevel)); }

Content read_card(const wire::Card& in) {
  return Card{in.revision(),
              clean_text(in.name(), kMaxNameBytes),
              read_addresses(in.addresses()),
              {level(in.experience()), level(in.competence()),
               in.practice() == 0 ? std::nullopt : std::optional(level(in.practice() - 1))}};
}

// Only those that are written as a URL's host is, so that what a member accepts is what they saw.
std::vector<std::string> read_hosts(const Texts& texts) {
  std::vector<std::string> hosts;
  for (const std::string& text : texts) {
    const std::optional<Url> url = parse_url("https://" + text);
    if (url && url->host == text) hosts.push_back(text);
  }
  return hosts;
}

Content read_proposal(const wire::Proposal& in) {
  if (std::cmp_greater(in.hosts_size() + in.internal_hosts_size(), kMaxProposedHosts)) return Unreadable{};
  return Proposal{in.revision(), read_hosts(in.hosts()), read_hosts(in.internal_hosts())};
}

std::vector<Url> read_urls(const Texts& texts) {
  std::vector<Url> urls;
  for (const std::string& text : texts) {
    if (std::optional<Url> url = urls.size() < kMaxAnswers ? parse_url(text) : std::nullopt)
      urls.push_back(*std::move(url));
  }
  return urls;
}

Content read_exercise(const wire::Exercise& in) {
  if (std::cmp_greater(in.questions_size(), kMaxQuestions)) return Unreadable{};
  Exercise exercise{in.revision()};
  for (const wire::Question& one : in.questions())
    exercise.questions.push_back(
        {clean_text(one.text()), read_urls(one.answers()), read_urls(one.near()), level(one.difficulty())});
  return exercise;
}

Content read_mark(const wire::Mark& in) {
  std::optional<Url> url = parse_url(in.url());
  if (!url) return Unreadable{};
  return Mark{clean_text(in.query()), *std::move(url), clean_text(in.title()),
              std::clamp(in.weight(), -kFullWeight, kFullWeight)};
}

Content read_fields(wire::Kind kind, const wire::Body& body, Fields& fields) {
  switch (kind) {
    case wire::KIND_CHARTER:
      return Charter{clean_text(body.charter().name(), kMaxNameBytes)};
    case wire::KIND_DEVICE:
      return Device{fields.read(body.device().key()), fields.read<Signature>(body.device().proof())};
    case wire::KIND_INVITATION:
      return read_invitation(body.invitation(), fields);
    case wire::KIND_ADMISSION: {
      const std::optional<Admission> admission = read_admission(body.admission());
      return admission ? Content(*admission) : Unreadable{};
    }
    case wire::KIND_REVOCATION:
      return Revocation{fields.read(body.revocation().invitation())};
    case wire::KIND_CARD:
      return read_card(body.card());
    case wire::KIND_APPOINTMENT:
      return Appointment{fields.read(body.appointment().member()), body.appointment().term()};
    case wire::KIND_DISMISSAL: {
      const wire::Dismissal& in = body.dismissal();
      return Dismissal{fields.read(in.member()), in.term(), fields.hashes(in.keeps())};
    }
    case wire::KIND_REMOVAL: {
      const wire::Removal& in = body.removal();
      return Removal{fields.read(in.member()), fields.hashes(in.keeps()), day_from_number(in.last_day()),
                     in.erase(), in.branch()};
    }
    case wire::KIND_DEPARTURE: {
      const wire::Departure& in = body.departure();
      return Departure{in.device().empty() ? std::nullopt : std::optional(fields.read(in.device())),
                       in.erase()};
    }
    case wire::KIND_OPENING:
      return Opening{};
    case wire::KIND_CONSENT:
      return Consent{};
    case wire::KIND_PROPOSAL:
      return read_proposal(body.proposal());
    case wire::KIND_EXERCISE:
      return read_exercise(body.exercise());
    case wire::KIND_RETRACTION:
      return Retraction{fields.read<RecordKey>(body.retraction().record())};
    case wire::KIND_MARK:
      return read_mark(body.mark());
    default:
      return Unreadable{};
  }
}

}  // namespace

Content read_content(wire::Kind kind, const wire::Body& body) {
  Fields fields;
  Content content = read_fields(kind, body, fields);
  if (!fields.whole) content = Unreadable{};
  return content;
}

std::optional<Admission> read_admission(const wire::Admission& in) {
  Fields fields;
  const Admission admission{fields.read(in.invitation()), fields.read(in.inviter()), fields.read(in.member()),
                            fields.read<Signature>(in.invitation_proof()),
                            fields.read<Signature>(in.member_proof())};
  return fields.whole ? std::optional(admission) : std::nullopt;
}

std::vector<Address> read_addresses(const Texts& texts) {
  std::vector<Address> addresses;
  for (const std::string& text : texts) {
    const std::optional<Address> address = parse_address(text);
    if (address && address->dialable() && addresses.size() < kMaxAddresses) addresses.push_back(*address);
  }
  return addresses;
}

}  // namespace waymark
