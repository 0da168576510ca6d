#include "cli/line_api.hpp"

#include <atomic>
#include <iostream>
#include <limits>
#include <memory>
#include <thread>

#include "api/request.hpp"
#include "os/frames.hpp"
#include "os/launch_agent.hpp"
#include "os/profile_folder.hpp"

namespace waymark::cli {
namespace {

struct Progress {
  std::atomic<std::uint64_t> answered = 0;
  std::atomic<bool> input_ended = false;
};

void print_replies(const os::Descriptor& agent, Progress& progress) {
  os::FrameReader replies(agent.get(), std::numeric_limits<std::size_t>::max());
  for (os::Frame frame; (frame = replies.next()).status == os::Frame::Status::whole;) {
    if (!frame.bytes.empty()) (std::cout << frame.bytes << '\n').flush();
    if (is_notification(frame.bytes)) continue;
    ++progress.answered;
    progress.answered.notify_one();
  }
}

void send_requests(const os::Descriptor& agent, Progress& progress) {
  // A longer line is cut to one byte over the limit, which the agent refuses.
  constexpr std::size_t kRoom = os::kMaxRequestBytes + 2;
  const auto buffer = std::make_unique_for_overwrite<char[]>(kRoom);
  for (std::uint64_t sent = 0; std::cin.getline(buffer.get(), kRoom).gcount() > 0;) {
    const std::string_view line(buffer.get(), std::cin.gcount() - (std::cin.good() ? 1 : 0));
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
      os::write_frame(agent.get(), line);
      progress.answered.wait(sent++);
    }
    if (std::cin.fail()) {
      std::cin.clear();
      std::cin.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
  }
}

}  // namespace

void relay_lines() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  const os::Descriptor agent = os::connect_or_start_agent(os::profile_folder());
  Progress progress;
  std::thread([&] {
    send_requests(agent, progress);
    progress.input_ended = true;
    os::finish_sending(agent);
  }).detach();
  print_replies(agent, progress);
  // The other thread may be waiting for input, so there is nothing to join.
  if (progress.input_ended) std::_Exit(EXIT_SUCCESS);
  std::cerr << "waymark: the agent stopped\n";
  std::_Exit(EXIT_FAILURE);
}

}  // namespace waymark::cli
