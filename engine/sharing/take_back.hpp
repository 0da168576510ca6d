#pragma once

#include <span>
#include <string>

#include "profile/profile.hpp"

namespace waymark {

// Retracts entries of the ledger, and keeps their pages' marks from leaving by themselves again. Returns how
// many were still shared. Throws, and retracts none, if an id is unknown.
std::size_t take_back(Profile& profile, Pool& pool, std::span<const std::string> ids, Instant now);

}  // namespace waymark
