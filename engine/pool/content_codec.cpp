#include "pool/content_codec.hpp"

#include <algorithm>

#include "activity/evidence.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

struct Writer {
  wire::Body& body;

  wire::Kind operator()(const Unreadable& /*nothing*/) const { return wire::KIND_UNKNOWN; }

  wire::Kind operator()(const Charter& charter) const {
    body.mutable_charter()->set_name(charter.name);
    return wire::KIND_CHARTER;
  }

  wire::Kind operator()(const Device& device) const {
    body.mutable_device()->set_key(to_string(device.key));
    body.mutable_device()->set_proof(to_string(device.proof));
    return wire::KIND_DEVICE;
  }

  wire::Kind operator()(const Invitation& invitation) const {
    body.mutable_invitation()->set_key(to_string(invitation.key));
    body.mutable_invitation()->set_door(to_string(invitation.door));
    return wire::KIND_INVITATION;
  }

  wire::Kind operator()(const Admission& admission) const {
    write_admission(admission, *body.mutable_admission());
    return wire::KIND_ADMISSION;
  }

  wire::Kind operator()(const Card& card) const {
    wire::Card& out = *body.mutable_card();
    out.set_revision(card.revision);
    out.set_name(card.name);
    for (const Address& address : card.addresses) out.add_addresses(address.text());
    out.set_experience(card.levels.experience);
    out.set_competence(card.levels.competence);
    return wire::KIND_CARD;
  }

  wire::Kind operator()(const Mark& mark) const {
    wire::Mark& out = *body.mutable_mark();
    out.set_query(mark.query);
    out.set_url(mark.url.text());
    out.set_title(mark.title);
    out.set_weight(mark.weight);
    return wire::KIND_MARK;
  }

  wire::Kind operator()(const Retraction& retraction) const {
    body.mutable_retraction()->set_record(to_string(retraction.record));
    return wire::KIND_RETRACTION;
  }
};

template <std::size_t N>
bool read(std::string_view text, Bytes<N>& into) {
  into = to_bytes<Bytes<N>>(text).value_or(Bytes<N>());
  return text.size() == N;
}

Content read_card(const wire::Card& in) {
  const auto level = [](std::uint32_t said) {
    return static_cast<int>(std::min<std::uint32_t>(said, kTopLevel));
  };
  return Card{in.revision(),
              clean_text(in.name(), kMaxNameBytes),
              read_addresses(in.addresses()),
              {level(in.experience()), level(in.competence())}};
}

Content read_mark(const wire::Mark& in) {
  std::optional<Url> url = parse_url(in.url());
  if (!url) return Unreadable{};
  return Mark{clean_text(in.query()), *std::move(url), clean_text(in.title()),
              std::clamp(in.weight(), -kFullWeight, kFullWeight)};
}

}  // namespace

wire::Kind write_content(const Content& content, wire::Body& body) {
  return std::visit(Writer{body}, content);
}

Content read_content(wire::Kind kind, const wire::Body& body) {
  switch (kind) {
    case wire::KIND_CHARTER:
      return Charter{clean_text(body.charter().name(), kMaxNameBytes)};
    case wire::KIND_DEVICE:
      if (Device device; read(body.device().key(), device.key) && read(body.device().proof(), device.proof)) {
        return device;
      }
      break;
    case wire::KIND_INVITATION:
      if (Invitation in; read(body.invitation().key(), in.key) && read(body.invitation().door(), in.door))
        return in;
      break;
    case wire::KIND_ADMISSION:
      if (const std::optional<Admission> admission = read_admission(body.admission())) return *admission;
      break;
    case wire::KIND_CARD:
      return read_card(body.card());
    case wire::KIND_MARK:
      return read_mark(body.mark());
    case wire::KIND_RETRACTION:
      if (Retraction retraction; read(body.retraction().record(), retraction.record)) return retraction;
      break;
    default:
      break;
  }
  return Unreadable{};
}

void write_admission(const Admission& admission, wire::Admission& out) {
  out.set_invitation(to_string(admission.invitation));
  out.set_inviter(to_string(admission.inviter));
  out.set_member(to_string(admission.member));
  out.set_invitation_proof(to_string(admission.invitation_proof));
  out.set_member_proof(to_string(admission.member_proof));
}

std::optional<Admission> read_admission(const wire::Admission& in) {
  Admission out;
  const bool whole = read(in.invitation(), out.invitation) && read(in.inviter(), out.inviter) &&
                     read(in.member(), out.member) && read(in.invitation_proof(), out.invitation_proof) &&
                     read(in.member_proof(), out.member_proof);
  return whole ? std::optional(out) : std::nullopt;
}

std::vector<Address> read_addresses(const google::protobuf::RepeatedPtrField<std::string>& texts) {
  std::vector<Address> addresses;
  for (const std::string& text : texts) {
    const std::optional<Address> address = parse_address(text);
    if (address && address->dialable() && addresses.size() < kMaxAddresses) addresses.push_back(*address);
  }
  return addresses;
}

}  // namespace waymark
