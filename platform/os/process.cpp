#include "os/process.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace waymark::os {
namespace {

namespace fs = std::filesystem;

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kStopSignals) sigaddset(&signals, signal);
  return signals;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

fs::path sibling_program(const std::string& name) {
  return fs::read_symlink("/proc/self/exe").replace_filename(name);
}

int spawn(const Launch& launch) {
  std::vector<std::string> arguments = launch.arguments;
  arguments.insert(arguments.begin(), launch.program);
  constexpr std::string_view kHome = "WAYMARK_HOME=";
  std::vector<std::string> environment{std::string(kHome) + launch.profile.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(kHome)) environment.emplace_back(*entry);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int target = 0;
  for (const int source : {launch.input, launch.output, launch.error}) {
    if (source < 0) {
      posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, source, target++);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, target);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, launch.program.c_str(), &actions, &attributes,
                                 null_terminated(arguments).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return check(error == 0 ? pid : -1, "start " + launch.program.string());
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  check(::pipe2(ends.data(), O_CLOEXEC), "create a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void ignore_broken_pipes() { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

void block_stop_signals() {
  sigset_t signals = stop_signals();
  sigaddset(&signals, SIGCONT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void wait_for_stop_signal() {
  const sigset_t signals = stop_signals();
  int signal = 0;
  sigwait(&signals, &signal);
}

bool stop_signal_pending() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kStopSignals, [&](int signal) { return sigismember(&pending, signal) == 1; });
}

void detach(const fs::path& log) {
  const Descriptor file(
      check(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR),
            "write to " + log.string()));
  fs::current_path("/");
  check(::dup2(file.get(), kStandardError), "write to " + log.string());
}

fs::path shareable_path(int fd) {
  return "/proc/" + std::to_string(::getpid()) + "/fd/" + std::to_string(fd);
}

Descriptor open_to_share(const std::string& name) {
  if (name != "-") return Descriptor(check(::open(name.c_str(), O_RDONLY | O_CLOEXEC), "read " + name));
  Pipe pipe = make_pipe();
  std::thread([to = std::move(pipe.write)] {
    std::array<char, PIPE_BUF> buffer{};
    for (ssize_t got = 0; (got = ::read(kStandardInput, buffer.data(), buffer.size())) > 0;) {
      if (::write(to.get(), buffer.data(), got) != got) return;
    }
  }).detach();
  return std::move(pipe.read);
}

Descriptor open_for_reading(const fs::path& path, const std::string& name) {
  // Without O_NONBLOCK, opening a pipe whose writer has finished would wait for another.
  Descriptor file(check(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), "read " + name));
  check(::fcntl(file.get(), F_SETFL, 0), "read " + name);
  return file;
}

fs::path make_temporary_folder(const std::string& prefix) {
  std::string pattern = fs::temp_directory_path() / (prefix + "XXXXXX");
  check(::mkdtemp(pattern.data()) == nullptr ? -1 : 0, "create " + pattern);
  return pattern;
}

int process_id() { return ::getpid(); }

bool input_is_terminal() { return ::isatty(kStandardInput) == 1; }

std::string login_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found == nullptr ? "member" : found->pw_name;
}

}  // namespace waymark::os
