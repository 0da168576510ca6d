#include "os/launch_agent.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

#include "os/process.hpp"
#include "os/profile_folder.hpp"

namespace waymark::os {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 60s;

// The agent lets go of its standard error once it is ready, or has found the profile taken. What it wrote
// before that is why it failed.
std::string start_agent(const std::filesystem::path& folder) {
  Pipe errors = make_pipe();
  const int pid = spawn({.program = sibling_program("waymark"),
                         .arguments = {"serve", "--on-demand"},
                         .profile = folder,
                         .error = errors.write.get()});
  errors.write = {};
  std::thread([pid] { ::waitpid(pid, nullptr, 0); }).detach();
  std::string complaint;
  std::array<char, 1024> buffer{};
  for (ssize_t got = 0; (got = ::read(errors.read.get(), buffer.data(), buffer.size())) > 0;) {
    complaint.append(buffer.data(), got);
  }
  return complaint.substr(0, complaint.find_last_not_of('\n') + 1);
}

}  // namespace

Descriptor connect_or_start_agent(const std::filesystem::path& folder) {
  if (Descriptor socket = connect_to_agent(folder)) return socket;
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (auto pause = 5ms; std::chrono::steady_clock::now() < deadline; pause = std::min(pause * 2, 500ms)) {
    const std::string complaint = start_agent(folder);
    if (Descriptor socket = connect_to_agent(folder)) return socket;
    if (!complaint.empty()) throw std::runtime_error("the agent cannot start: " + complaint);
    // Another agent holds the profile, and is on its way up or down.
    std::this_thread::sleep_for(pause);
    if (Descriptor socket = connect_to_agent(folder)) return socket;
  }
  throw std::runtime_error("the agent of " + folder.string() + " does not answer; see agent.log there");
}

}  // namespace waymark::os
