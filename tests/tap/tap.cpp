// Tests preload this into a real agent, which has no switch for either job. In the folder WAYMARK_TAP, `sent`
// gets every message that the agent hands to ZeroMQ, before encryption, and the size of `skipped` is the
// number of minutes by which its steady clock has been put forward.
#include <dlfcn.h>
#include <pthread.h>
#include <zmq.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

std::filesystem::path file(const char* name) {
  const char* folder = std::getenv("WAYMARK_TAP");
  if (folder == nullptr) std::abort();
  return std::filesystem::path(folder) / name;
}

std::chrono::seconds skipped() {
  std::error_code gone;
  const auto size = std::filesystem::file_size(file("skipped"), gone);
  return std::chrono::minutes(gone ? 0 : size);
}

void log_message(const void* bytes, std::size_t size) {
  std::ofstream(file("sent"), std::ios::app | std::ios::binary)
      .write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

int zmq_send(void* socket, const void* bytes, std::size_t size, int flags) {  // NOLINT(*-parameter-name)
  log_message(bytes, size);
  return real(zmq_send, "zmq_send")(socket, bytes, size, flags);
}

int zmq_msg_send(zmq_msg_t* message, void* socket, int flags) {  // NOLINT(*-parameter-name)
  log_message(zmq_msg_data(message), zmq_msg_size(message));
  return real(zmq_msg_send, "zmq_msg_send")(message, socket, flags);
}

std::chrono::steady_clock::time_point
std::chrono::steady_clock::now() noexcept {  // NOLINT(*-exception-escape)
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time_point(seconds(time.tv_sec) + nanoseconds(time.tv_nsec) + skipped());
}

// NOLINTNEXTLINE(*-parameter-name)
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
  timespec real_until = *until;
  if (clock == CLOCK_MONOTONIC) real_until.tv_sec -= skipped().count();
  return real(pthread_cond_clockwait, "pthread_cond_clockwait")(condition, mutex, clock, &real_until);
}
