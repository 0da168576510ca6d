// The file in which a user changes the model's weights.
#pragma once

#include <filesystem>

#include "daemon/shared_profile.hpp"

namespace waymark {

std::filesystem::path weights_file(const std::filesystem::path& folder);

// Writes one that changes nothing, unless there is one.
void offer_weights(const std::filesystem::path& folder);

// Puts its weights in force, or without it the defaults. Throws if it has a mistake, and then changes
// nothing.
void load_weights(const std::filesystem::path& folder, SharedProfile& profile);

}  // namespace waymark
