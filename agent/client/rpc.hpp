#pragma once

#include <filesystem>
#include <functional>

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

  // Takes the parameters of each notification that comes before a reply.
  using Listener = std::function<void(const Json& params)>;

  // Throws with the agent's message if the method fails.
  Json call(const std::string& method, const Json& params = Json::object(),
            const Listener& listener = nullptr);

  static std::string request(const std::string& method, const Json& params);

  // Sends one frame, and returns the next.
  std::string exchange(std::string_view request);

  // Returns once the agent has gone.
  void stop_agent();

 private:
  Rpc(os::Descriptor from, os::Descriptor to);
  std::string receive();

  os::Descriptor from_;
  os::Descriptor to_;  // Empty if `from_` goes both ways.
  os::FrameReader replies_;
};

}  // namespace waymark
