#include "trust/voices.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

namespace waymark {

double credibility(double trust, const TrustWeights& weights) {
  return std::clamp(weights.newcomer * (trust - weights.silent) / (weights.newcomer - weights.silent), 0.0,
                    trust);
}

Voices::Voices(std::span<const Colleague> colleagues, const TrustWeights& weights)
    : branches_(colleagues), allowance_(weights.allowance) {
  for (const Colleague& colleague : colleagues) {
    const Standing& of = colleague.standing;
    const bool judged = weights.enabled != 0;
    const double whole =
        colleague.me ? 1 : (judged ? credibility(of.trust, weights) : weights.newcomer) * of.factor;
    const double earned =
        colleague.me || !judged ? whole : whole * std::max(0.0, of.opinion.belief - of.opinion.disbelief);
    const auto index = static_cast<std::size_t>(colleague.author);
    voices_.resize(std::max(voices_.size(), index + 1));
    voices_[index] = {static_cast<float>(earned), static_cast<float>(whole - earned), colleague.me};
    if (!colleague.me && whole > 0 && of.marks > 0) ++speakers_;
  }
}

void Voices::weigh(std::span<Claim> claims, Allowance& allowance) const {
  absl::InlinedVector<double, 64> earned;
  for (Claim& claim : claims) {
    const Voice voice = of(claim.author);
    earned.push_back(claim.weight * voice.earned);
    claim.weight *= voice.unproven;
  }
  allowance.share(branches_, allowance_, claims);
  for (std::size_t index = 0; index < claims.size(); ++index) claims[index].weight += earned[index];
}

}  // namespace waymark
