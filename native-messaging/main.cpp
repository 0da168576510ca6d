// waymark-host connects a browser, on its standard streams, to the profile's agent, which it starts if need
// be. It lasts as long as that connection: when either side goes it exits, and the extension sends again what
// was not acknowledged.
#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "os/frames.hpp"
#include "os/launch_agent.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"
#include "os/streams.hpp"

namespace {

namespace os = waymark::os;

// True if the browser finished between two messages.
bool connect() {
  const os::Descriptor agent = os::connect_or_start_agent(os::profile_folder());
  os::lend_standard_streams(agent);
  // When it has done with the streams, the agent sends one frame: empty, or what was wrong with them.
  const os::Frame end = os::FrameReader(agent.get(), os::kMaxRequestBytes).next();
  if (end.status != os::Frame::Status::whole) throw std::runtime_error("the agent stopped");
  return end.bytes.empty();
}

void tell_browser(const char* problem) {
  constexpr int kServerError = -32000;
  const nlohmann::json reply{
      {"jsonrpc", "2.0"}, {"id", nullptr}, {"error", {{"code", kServerError}, {"message", problem}}}};
  os::write_frame(os::kStandardOutput, reply.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

int main() try {
  if (os::input_is_terminal()) {
    std::cerr << "waymark-host is started by the browser extension. Try: waymark --help\n";
    return EXIT_FAILURE;
  }
  os::ignore_broken_pipes();
  try {
    if (connect()) return EXIT_SUCCESS;
  } catch (const std::runtime_error& error) {
    tell_browser(error.what());
  }
  return EXIT_FAILURE;
} catch (...) {
  return EXIT_FAILURE;
}
