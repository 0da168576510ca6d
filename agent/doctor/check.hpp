#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace waymark {

// One thing that `waymark doctor` has looked at. The finding and the cure are whole sentences.
struct Check {
  enum class State : std::uint8_t { ok, warning, failed };

  std::string subject;
  State state = State::ok;
  std::string finding;
  std::string cure;  // Unless it is ok.
  std::string pool;  // If it is about one.
};

using Checks = std::vector<Check>;

}  // namespace waymark
