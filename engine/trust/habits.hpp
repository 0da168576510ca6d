// Reads one's own search habits and outcomes from the activity log.
#pragma once

#include <span>

#include "activity/event.hpp"
#include "store/database.hpp"
#include "trust/expertise.hpp"

namespace waymark {

// Expertise is read from this many of the latest searches.
inline constexpr std::size_t kExpertiseSearches = 1000;

Habits read_habits(Database& db, std::span<const SearchId> searches);

struct OwnExpertise {
  Habits habits;
  Outcomes outcomes;  // Of the sessions in which a page was opened: did one serve?
  std::int64_t sessions = 0;
};

OwnExpertise read_own_expertise(Database& db);

}  // namespace waymark
