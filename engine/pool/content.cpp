#include "pool/content.hpp"

namespace waymark {
namespace {

std::string device_text(const PoolKey& pool, const PublicKey& member) {
  return signed_text("device", pool, view(member));
}

std::string admission_text(const PoolKey& pool, const Admission& admission) {
  return signed_text(
      "admission", pool,
      to_string(admission.invitation).append(view(admission.inviter)).append(view(admission.member)));
}

}  // namespace

std::string signed_text(std::string_view purpose, const PoolKey& pool, std::string_view parts) {
  return std::string("waymark ").append(purpose).append(1, '\0').append(view(pool)).append(parts);
}

Device prove_device(const PoolKey& pool, const PublicKey& member, const SigningKey& device) {
  return {device.public_key(), device.sign(device_text(pool, member))};
}

Admission prove_admission(const PoolKey& pool, const SigningKey& invitation, const PublicKey& inviter,
                          const SigningKey& member) {
  Admission admission{
      .invitation = invitation.public_key(), .inviter = inviter, .member = member.public_key()};
  const std::string text = admission_text(pool, admission);
  admission.invitation_proof = invitation.sign(text);
  admission.member_proof = member.sign(text);
  return admission;
}

bool is_proven(const PoolKey& pool, const PublicKey& member, const Device& device) {
  return verify(device.key, device_text(pool, member), view(device.proof));
}

bool is_proven(const PoolKey& pool, const Admission& admission) {
  const std::string text = admission_text(pool, admission);
  return verify(admission.invitation, text, view(admission.invitation_proof)) &&
         verify(admission.member, text, view(admission.member_proof));
}

}  // namespace waymark
