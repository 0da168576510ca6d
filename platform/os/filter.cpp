#include "os/filter.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "os/process.hpp"

namespace waymark::os {
namespace {

using Clock = std::chrono::steady_clock;
using End = Filtered::End;

class Child {
 public:
  explicit Child(int pid) : pid_(pid) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ == 0) return;
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
  }

  void limit(decltype(RLIMIT_AS) resource, rlim_t most) const {
    rlimit limits{};
    check(::prlimit(pid_, resource, nullptr, &limits), "limit a child process");
    limits.rlim_cur = limits.rlim_max = std::min(limits.rlim_cur, most);
    check(::prlimit(pid_, resource, &limits, nullptr), "limit a child process");
  }

  // For one that has closed its output, and so is about to exit.
  End wait_until(Clock::time_point deadline) {
    int status = 0;
    while (::waitpid(pid_, &status, WNOHANG) == 0) {
      if (Clock::now() >= deadline) return End::timed_out;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    pid_ = 0;
    return status == 0 ? End::done : End::failed;
  }

 private:
  int pid_;
};

// Closes `to` once all is written, or nobody reads.
void feed(Descriptor& to, std::string_view& input) {
  const ssize_t written = ::write(to.get(), input.data(), input.size());
  if (written > 0) input.remove_prefix(written);
  if (input.empty() || (written < 0 && errno != EAGAIN && errno != EINTR)) to = Descriptor();
}

}  // namespace

Filtered run_filter(const Filter& filter, std::string_view input) {
  Pipe in = make_pipe();
  Pipe out = make_pipe();
  Child child(spawn({.program = filter.program,
                     .arguments = filter.arguments,
                     .input = in.read.get(),
                     .output = out.write.get()}));
  in.read = Descriptor();
  out.write = Descriptor();
  // Before it has a byte of the input. The limit on processor time holds even if the agent is killed.
  child.limit(RLIMIT_AS, filter.memory_bytes);
  child.limit(RLIMIT_CPU, filter.time.count());
  child.limit(RLIMIT_FSIZE, 0);
  child.limit(RLIMIT_CORE, 0);
  check(::fcntl(in.write.get(), F_SETFL, O_NONBLOCK), "write to a child process");

  const Clock::time_point deadline = Clock::now() + filter.time;
  std::string output;
  std::vector<char> buffer(std::size_t{64} << 10);
  while (output.size() < filter.output_bytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return {End::timed_out};
    std::array<pollfd, 2> ends{{{in.write.get(), POLLOUT, 0}, {out.read.get(), POLLIN, 0}}};
    ::poll(ends.data(), ends.size(), static_cast<int>(left.count()));
    if (ends[0].revents != 0) feed(in.write, input);
    if (ends[1].revents == 0) continue;
    const ssize_t got =
        ::read(out.read.get(), buffer.data(), std::min(buffer.size(), filter.output_bytes - output.size()));
    if (got == 0) return {child.wait_until(deadline), std::move(output)};
    if (got > 0) output.append(buffer.data(), got);
  }
  return {End::done, std::move(output)};
}

}  // namespace waymark::os
