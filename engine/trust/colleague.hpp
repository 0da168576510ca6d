#pragma once

#include <optional>
#include <string>

#include "pool/record_store.hpp"

namespace waymark {

// A member as seen from this profile. None of it leaves the machine.
struct Standing {
  // Trust: how often their marks agreed with one's own outcomes or trusted members', and where it starts.
  double agreed = 0;
  double disagreed = 0;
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
  bool me = false;
  std::optional<std::size_t> inviter;  // An earlier colleague of the list.
  std::optional<AuthorId> author;
  Levels levels;
  Standing standing;
};

}  // namespace waymark
