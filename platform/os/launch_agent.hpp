#pragma once

#include <filesystem>

#include "os/descriptor.hpp"

namespace waymark::os {

// Connects to the profile's agent, starting one if there is none. Any number of callers may race. Throws
// with the agent's own words if it cannot start.
Descriptor connect_or_start_agent(const std::filesystem::path& folder);

}  // namespace waymark::os
