#pragma once

#include <filesystem>

#include "api/json.hpp"
#include "base/weights.hpp"

namespace waymark::lab {

// Writes "id TAB session TAB mission" for each search, and returns boundary F1 if the folder has labels.
// Waymark does not join sessions into missions, so each is a mission of its own.
Json session_quality(const std::filesystem::path& folder, const Weights& weights,
                     const std::filesystem::path& out);

}  // namespace waymark::lab
