#pragma once

#include <filesystem>

namespace waymark {

// Runs the profile's agent until it is stopped. One started `on_demand` logs to the profile once it is ready,
// and returns quietly if another got there first; otherwise that is an error.
void serve(const std::filesystem::path& folder, bool on_demand);

}  // namespace waymark
