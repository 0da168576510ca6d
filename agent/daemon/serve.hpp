#pragma once

#include <cstdint>
#include <filesystem>

namespace waymark {

// What differs is what each does about an agent that has the profile already.
enum class Serving : std::uint8_t {
  foreground,  // Throws.
  on_demand,   // Returns quietly. It logs to the profile once it is ready.
  service,     // Stops it and takes its place, unless that is a service too.
};

// Runs the profile's agent until it is stopped.
void serve(const std::filesystem::path& folder, Serving how);

}  // namespace waymark
