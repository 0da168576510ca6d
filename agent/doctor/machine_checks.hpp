#pragma once

#include <filesystem>

#include "doctor/check.hpp"

namespace waymark {

// The checks that need no agent, and so can say why there is none. They change nothing.
Checks check_machine(const std::filesystem::path& profile);

}  // namespace waymark
