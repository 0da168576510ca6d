#include "daemon/connection.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include "api/request.hpp"
#include "os/frames.hpp"

namespace waymark {
namespace {

// A client that is this far ahead is not read from until the agent catches up.
constexpr std::size_t kMaxQueued = 32;

class Connection final : public Client {
 public:
  Connection(Agent& agent, os::Descriptor socket) : agent_(agent), socket_(std::move(socket)) {}

  void post(std::function<void()> task) override {
    const std::scoped_lock lock(queue_turn_);
    queue_.push_back(std::move(task));
    changed_.notify_all();
  }

  void send(const std::string& message) override {
    const std::scoped_lock lock(send_turn_);
    os::write_frame(socket_.get(), message);
  }

  void read() {
    using Status = os::Frame::Status;
    os::FrameReader frames(socket_.get(), os::kMaxRequestBytes);
    for (os::Frame frame;
         (frame = frames.next()).status == Status::whole || frame.status == Status::oversized;) {
      const Request request = frame.status == Status::whole ? Request(frame.bytes) : Request::oversized();
      if (request.urgent()) {
        send(request.answer(agent_, *this));
        continue;
      }
      post([this, request] { send(request.answer(agent_, *this)); });
      std::unique_lock lock(queue_turn_);
      changed_.wait(lock, [&] { return queue_.size() < kMaxQueued; });
    }
    const std::scoped_lock lock(queue_turn_);
    reading_ = false;
    changed_.notify_all();
  }

  void work() {
    while (const std::function<void()> task = next_task()) task();
  }

 private:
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
  std::mutex send_turn_;
  std::mutex queue_turn_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  bool reading_ = true;
};

}  // namespace

void serve_client(Agent& agent, os::Descriptor socket) {
  const auto connection = std::make_shared<Connection>(agent, std::move(socket));
  std::thread([connection] { connection->work(); }).detach();
  std::thread([connection] { connection->read(); }).detach();
}

}  // namespace waymark
