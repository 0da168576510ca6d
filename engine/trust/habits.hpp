// Reads one's own search habits from the activity log.
#pragma once

#include <span>

#include "activity/trail.hpp"
#include "trust/expertise.hpp"

namespace waymark {

void add_habits(const Trail& trail, Habits& habits);
Habits read_habits(Database& db, std::span<const SearchId> searches);

}  // namespace waymark
