// Runs a program on bytes from a stranger, so that neither a crash nor an endless loop in it harms the agent.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace waymark::os {

struct Filter {
  std::filesystem::path program;  // A bare name is looked up in PATH.
  std::vector<std::string> arguments;
  std::chrono::seconds time{};
  std::size_t memory_bytes = 0;
  std::size_t output_bytes = 0;
};

struct Filtered {
  enum class End : std::uint8_t {
    done,  // Or stopped with `output_bytes` written.
    failed,
    timed_out
  };
  End end = End::failed;
  std::string output;
};

// The bytes go through pipes, and the program can write to no file. Throws if it cannot be started. The
// caller has called ignore_broken_pipes.
Filtered run_filter(const Filter& filter, std::string_view input);

}  // namespace waymark::os
