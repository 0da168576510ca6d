#include "pool/content_codec.hpp"

namespace waymark {
namespace {

std::string packed(const std::vector<RecordHash>& hashes) {
  std::string bytes;
  for (const RecordHash& hash : hashes) bytes += view(hash);
  return bytes;
}

struct Writer {
  wire::Body& body;

  wire::Kind operator()(const Unreadable& /*nothing*/) const { return wire::KIND_UNKNOWN; }
  wire::Kind operator()(const Opening& /*nothing*/) const { return wire::KIND_OPENING; }
  wire::Kind operator()(const Consent& /*nothing*/) const { return wire::KIND_CONSENT; }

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
    wire::Invitation& out = *body.mutable_invitation();
    out.set_key(to_string(invitation.key));
    for (const PublicKey& door : invitation.doors) out.add_doors(to_string(door));
    out.set_kind(static_cast<wire::InvitationKind>(invitation.kind));
    return wire::KIND_INVITATION;
  }

  wire::Kind operator()(const Admission& admission) const {
    write_admission(admission, *body.mutable_admission());
    return wire::KIND_ADMISSION;
  }

  wire::Kind operator()(const Revocation& revocation) const {
    body.mutable_revocation()->set_invitation(to_string(revocation.invitation));
    return wire::KIND_REVOCATION;
  }

  wire::Kind operator()(const Card& card) const {
    wire::Card& out = *body.mutable_card();
    out.set_revision(card.revision);
    out.set_name(card.name);
    for (const Address& address : card.addresses) out.add_addresses(address.text());
    out.set_experience(card.levels.experience);
    out.set_competence(card.levels.competence);
    out.set_practice(card.levels.practice.value_or(-1) + 1);
    return wire::KIND_CARD;
  }

  wire::Kind operator()(const Appointment& appointment) const {
    body.mutable_appointment()->set_member(to_string(appointment.member));
    body.mutable_appointment()->set_term(appointment.term);
    return wire::KIND_APPOINTMENT;
  }

  wire::Kind operator()(const Dismissal& dismissal) const {
    wire::Dismissal& out = *body.mutable_dismissal();
    out.set_member(to_string(dismissal.member));
    out.set_term(dismissal.term);
    out.set_keeps(packed(dismissal.keeps));
    return wire::KIND_DISMISSAL;
  }

  wire::Kind operator()(const Removal& removal) const {
    wire::Removal& out = *body.mutable_removal();
    out.set_member(to_string(removal.member));
    out.set_keeps(packed(removal.keeps));
    out.set_last_day(day_number(removal.last_day));
    out.set_erase(removal.erase);
    out.set_branch(removal.branch);
    return wire::KIND_REMOVAL;
  }

  wire::Kind operator()(const Departure& departure) const {
    wire::Departure& out = *body.mutable_departure();
    if (departure.device) out.set_device(to_string(*departure.device));
    out.set_erase(departure.erase);
    return wire::KIND_DEPARTURE;
  }

  wire::Kind operator()(const Proposal& proposal) const {
    wire::Proposal& out = *body.mutable_proposal();
    out.set_revision(proposal.revision);
    for (const std::string& host : proposal.hosts) out.add_hosts(host);
    for (const std::string& host : proposal.internal_hosts) out.add_internal_hosts(host);
    return wire::KIND_PROPOSAL;
  }

  wire::Kind operator()(const Exercise& exercise) const {
    body.mutable_exercise()->set_revision(exercise.revision);
    for (const Question& question : exercise.questions) {
      wire::Question& out = *body.mutable_exercise()->add_questions();
      out.set_text(question.text);
      for (const Url& url : question.answers) out.add_answers(url.text());
      for (const Url& url : question.near) out.add_near(url.text());
      out.set_difficulty(question.difficulty);
    }
    return wire::KIND_EXERCISE;
  }

  wire::Kind operator()(const Retraction& retraction) const {
    body.mutable_retraction()->set_record(to_string(retraction.record));
    return wire::KIND_RETRACTION;
  }

  wire::Kind operator()(const Mark& mark) const {
    wire::Mark& out = *body.mutable_mark();
    out.set_query(mark.query);
    out.set_url(mark.url.text());
    out.set_title(mark.title);
    out.set_weight(mark.weight);
    return wire::KIND_MARK;
  }
};

}  // namespace

wire::Kind write_content(const Content& content, wire::Body& body) {
  return std::visit(Writer{body}, content);
}

void write_admission(const Admission& admission, wire::Admission& out) {
  out.set_invitation(to_string(admission.invitation));
  out.set_inviter(to_string(admission.inviter));
  out.set_member(to_string(admission.member));
  out.set_invitation_proof(to_string(admission.invitation_proof));
  out.set_member_proof(to_string(admission.member_proof));
}

}  // namespace waymark
