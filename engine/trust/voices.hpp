// How much each member's word counts in ranking.
#pragma once

#include "base/weights.hpp"
#include "trust/allowance.hpp"

namespace waymark {

// Their trust, falling away to nothing below a newcomer's, since many faint voices would add up to a loud
// one.
double credibility(double trust, const TrustWeights& weights);

struct Voice {
  float earned = 0;
  float unproven = 0;  // It comes out of the branch's allowance.
  bool own = false;

  double whole() const { return earned + unproven; }
};

class Voices {
 public:
  Voices() = default;
  Voices(std::span<const Colleague> colleagues, const TrustWeights& weights);

  // One who is no colleague counts for nothing.
  Voice of(AuthorId author) const {
    const auto index = static_cast<std::size_t>(author);
    return index < voices_.size() ? voices_[index] : Voice();
  }

  bool is_own(AuthorId author) const { return of(author).own; }
  // How many other members have marks that count.
  std::size_t speakers() const { return speakers_; }

  // Scales each claim, from 0 to 1, by its author's voice on a page about which all of them speak.
  void weigh(std::span<Claim> claims, Allowance& allowance) const;

 private:
  std::vector<Voice> voices_{{1, 0, true}};  // By AuthorId.
  Branches branches_;
  double allowance_ = 1;
  std::size_t speakers_ = 0;
};

}  // namespace waymark
