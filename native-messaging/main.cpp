// waymark-host relays frames between a browser, on the standard streams, and the profile's agent, which it
// starts if need be. It holds no state: when either side goes, it exits, and the extension sends again what
// was not acknowledged.
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "os/frames.hpp"
#include "os/launch_agent.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"

namespace {

namespace os = waymark::os;
using Status = os::Frame::Status;

constexpr std::size_t kMaxReplyBytes = std::size_t{1} << 20;  // Browsers drop a host that sends more.
constexpr int kInvalidRequest = -32600;
constexpr int kServerError = -32000;

void to_browser(std::string_view message) {
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  if (!os::write_frame(os::kStandardOutput, message)) std::_Exit(EXIT_FAILURE);
}

void report(int code, const std::string& message, const nlohmann::json& id = nullptr) {
  const nlohmann::json reply{
      {"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
  to_browser(reply.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

// Returns when the browser has finished; false if it did so in the middle of a message.
bool relay_requests(const os::Descriptor& agent) {
  for (os::FrameReader browser(os::kStandardInput, os::kMaxRequestBytes);;) {
    const os::Frame frame = browser.next();
    switch (frame.status) {
      case Status::whole:
        os::write_frame(agent.get(), frame.bytes);
        break;
      case Status::oversized:
        report(kInvalidRequest, "the message is over the limit of 16 MiB");
        break;
      case Status::truncated:
        report(kInvalidRequest, "the message was cut short");
        return false;
      case Status::closed:
        return true;
    }
  }
}

void relay_replies(const os::Descriptor& agent) {
  os::FrameReader replies(agent.get(), std::numeric_limits<std::size_t>::max());
  for (os::Frame frame; (frame = replies.next()).status == Status::whole;) {
    if (frame.bytes.size() > kMaxReplyBytes) {
      const auto reply = nlohmann::json::parse(frame.bytes);
      report(kServerError, "the reply is over the browser's limit of 1 MiB: ask for less with `limit`",
             reply.is_object() ? reply.value("id", nlohmann::json()) : nullptr);
    } else if (!frame.bytes.empty()) {  // An empty frame answers a notification.
      to_browser(frame.bytes);
    }
  }
}

[[noreturn]] void relay() {
  const os::Descriptor agent = os::connect_or_start_agent(os::profile_folder());
  constexpr int kRunning = -1;
  std::atomic<int> status = kRunning;
  std::thread([&] {
    status = relay_requests(agent) ? EXIT_SUCCESS : EXIT_FAILURE;
    os::finish_sending(agent);
  }).detach();
  relay_replies(agent);
  if (status != kRunning) std::_Exit(status);
  report(kServerError, "the agent stopped");
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

int main() try {
  if (os::input_is_terminal()) {
    std::cerr << "waymark-host is started by the browser extension. Try: waymark --help\n";
    return EXIT_FAILURE;
  }
  os::ignore_broken_pipes();
  try {
    relay();
  } catch (const std::runtime_error& error) {
    report(kServerError, error.what());
  }
  return EXIT_FAILURE;
} catch (...) {
  return EXIT_FAILURE;
}
