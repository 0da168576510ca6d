#pragma once

#include <filesystem>

#include "api/json.hpp"
#include "os/descriptor.hpp"
#include "os/frames.hpp"

namespace waymark {

// Calls the agent's methods, one at a time.
class Rpc {
 public:
  // Over the agent's socket.
  explicit Rpc(os::Descriptor socket);

  // Through a new waymark-host process, as a browser would.
  static Rpc through_host(const std::filesystem::path& profile);

  // Throws with the agent's message if the method fails.
  Json call(const std::string& method, const Json& params = Json::object());

  static std::string request(const std::string& method, const Json& params);

  // Sends one frame, and returns the next.
  std::string exchange(std::string_view request);

  // Returns once the agent has gone.
  void stop_agent();

 private:
  Rpc(os::Descriptor from, os::Descriptor to);

  os::Descriptor from_;
  os::Descriptor to_;  // Empty if `from_` goes both ways.
  os::FrameReader replies_;
};

}  // namespace waymark
