#include "daemon/connection.hpp"

#include <condition_variable>
#include <deque>
#include <iostream>
#include <thread>

#include "api/request.hpp"
#include "os/frames.hpp"
#include "os/streams.hpp"

namespace waymark {
namespace {

using Status = os::Frame::Status;

// A client that is this far ahead is not read from until the agent catches up.
constexpr std::size_t kMaxQueued = 32;
constexpr std::size_t kMaxBrowserBytes = std::size_t{1} << 20;  // Browsers drop a host that sends more.

class Connection final : public Client {
 public:
  Connection(Agent& agent, os::Descriptor socket)
      : agent_(agent), socket_(std::move(socket)), browser_(os::borrow_streams(socket_)) {}

  void post(std::function<void()> task) override {
    const std::scoped_lock lock(queue_turn_);
    queue_.push_back(std::move(task));
    changed_.notify_all();
  }

  void send(const std::string& message) override {
    if (browser_ && message.empty()) return;
    const std::scoped_lock lock(send_turn_);
    os::write_frame((browser_ ? browser_->output : socket_).get(), message);
  }

  void run() {
    std::thread worker([this] {
      while (const std::function<void()> task = next_task()) task();
    });
    const bool cut_short = read() == Status::truncated;
    if (cut_short) take(Request::broken("the message was cut short"));
    {
      const std::scoped_lock lock(queue_turn_);
      reading_ = false;
      changed_.notify_all();
    }
    worker.join();
    if (browser_) os::write_frame(socket_.get(), cut_short ? "cut short" : "");
  }

 private:
  // Returns how the input ended.
  Status read() {
    os::FrameReader frames((browser_ ? browser_->input : socket_).get(), os::kMaxRequestBytes);
    if (browser_) frames.end_with(socket_.get());
    for (;;) {
      const os::Frame frame = frames.next();
      if (frame.status == Status::closed || frame.status == Status::truncated) return frame.status;
      take(frame.status == Status::whole ? Request(frame.bytes)
                                         : Request::broken("the message is over the limit of 16 MiB"));
    }
  }

  void take(const Request& request) {
    if (request.urgent(agent_)) {
      answer(request);
      return;
    }
    post([this, request] { answer(request); });
    std::unique_lock lock(queue_turn_);
    changed_.wait(lock, [&] { return queue_.size() < kMaxQueued; });
  }

  void answer(const Request& request) {
    std::string reply = request.answer(agent_, *this);
    if (browser_ && reply.size() > kMaxBrowserBytes) {
      reply = request.refuse("the reply is over the browser's limit of 1 MiB: ask for less with `limit`");
    }
    send(reply);
  }

  std::function<void()> next_task() {
    std::unique_lock lock(queue_turn_);
    changed_.wait(lock, [&] { return !queue_.empty() || !reading_; });
    if (queue_.empty()) return nullptr;
    std::function<void()> task = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    return task;
  }

  Agent& agent_;
  os::Descriptor socket_;
  std::optional<os::Streams> browser_;
  std::mutex send_turn_;
  std::mutex queue_turn_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  bool reading_ = true;
};

}  // namespace

void serve_client(Agent& agent, os::Descriptor socket) {
  std::thread([&agent, socket = std::move(socket)]() mutable {
    try {
      std::make_shared<Connection>(agent, std::move(socket))->run();
    } catch (const std::runtime_error& error) {
      // Out of descriptors or threads. The client sees its connection close.
      std::cerr << error.what() << '\n';
    }
  }).detach();
}

}  // namespace waymark
