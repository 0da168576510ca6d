#pragma once

#include <optional>
#include <string>

#include "pool/record_store.hpp"
#include "trust/opinion.hpp"

namespace waymark {

// Pages on which a member's marks were borne out, or not.
struct Agreement {
  double agreed = 0;
  double disagreed = 0;
};

// A member as seen from this profile. None of it leaves the machine.
struct Standing {
  std::size_t marks = 0;
  Agreement with_me;
  Agreement in_all;    // With trusted members too.
  double copied = 0;   // Agreements that do not count, since there was nothing to lose in them.
  double vouched = 0;  // The agreements that they have for being one's inviter.
  int hops = 0;        // Through which they have become a witness; 0 if they have not.
  Opinion opinion;
  double prior = 0;
  double trust = 0;

  // Expertise.
  std::optional<double> past_performance;  // Empty for a newcomer.
  double score = 0;
  double factor = 1;  // Scales trust, by at most two either way.
};

struct Colleague {
  std::string pool;
  std::string id;
  std::string name;
  AuthorId author{};
  bool me = false;
  bool vouched = false;                // One's inviter.
  std::optional<std::size_t> inviter;  // An earlier colleague of the list.
  std::optional<std::size_t> crowd;    // The first who came by the same reusable invitation, if they did.
  Levels levels;
  Standing standing;
};

}  // namespace waymark
