#include "os/profile_folder.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <stdexcept>

namespace waymark::os {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSocketName = "agent.sock";
constexpr const char* kClaimName = "agent.service.lock";
constexpr fs::perms kOthers = fs::perms::group_all | fs::perms::others_all;

bool is_index(const fs::directory_entry& entry) {
  return entry.path().filename() == "index" && entry.is_directory();
}

bool is_ours(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  return is_index(entry) || name.starts_with("waymark.") || name.starts_with("agent.");
}

Descriptor try_lock(const fs::path& path, int kind) {
  Descriptor lock(check(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR),
                        "write to the profile " + path.parent_path().string()));
  const int result = ::flock(lock.get(), kind | LOCK_NB);
  if (result < 0 && errno == EWOULDBLOCK) return {};
  check(result, "lock " + path.string());
  return lock;
}

fs::path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// A socket's address holds 107 bytes and a profile's path may be longer, so the address names the folder by
// an open descriptor.
int at_socket(const fs::path& folder, const Descriptor& socket,
              int (*call)(int, const sockaddr*, socklen_t)) {
  const Descriptor directory(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory) return -1;
  sockaddr_un address{.sun_family = AF_UNIX};
  ("/proc/self/fd/" + std::to_string(directory.get()) + "/" + kSocketName)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

Descriptor new_socket() {
  return Descriptor(check(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a local socket"));
}

std::optional<ucred> peer_of(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? std::optional(peer)
                                                                                : std::nullopt;
}

bool same_user(const Descriptor& socket) {
  const std::optional<ucred> peer = peer_of(socket);
  return peer && peer->uid == ::geteuid();
}

}  // namespace

fs::path profile_folder() {
  if (const fs::path home = environment_path("WAYMARK_HOME"); !home.empty()) return fs::absolute(home);
  if (const fs::path data = environment_path("XDG_DATA_HOME"); data.is_absolute()) return data / "waymark";
  const fs::path home = environment_path("HOME");
  if (home.empty()) throw std::runtime_error("cannot find the profile: set HOME or WAYMARK_HOME");
  return home / ".local/share/waymark";
}

void prepare_profile_folder(const fs::path& folder) {
  ::umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot create the profile " + folder.string());
  struct stat status{};
  check(::stat(folder.c_str(), &status), "read the profile " + folder.string());
  if (status.st_uid != ::geteuid()) {
    throw std::runtime_error("the profile " + folder.string() + " belongs to another user");
  }
  // A folder that holds other things keeps its permissions.
  if (fs::is_empty(folder)) fs::permissions(folder, fs::perms::owner_all);
  // Files that were restored from a backup may have come with wider ones.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_index(entry)) fs::permissions(entry, fs::perms::owner_all, error);
    if (is_ours(entry)) fs::permissions(entry, kOthers, fs::perm_options::remove, error);
  }
}

Descriptor lock_profile(const fs::path& folder) { return try_lock(folder / "agent.lock", LOCK_EX); }

Descriptor claim_profile(const fs::path& folder) { return try_lock(folder / kClaimName, LOCK_EX); }

bool is_claimed(const fs::path& folder) {
  return fs::exists(folder / kClaimName) && !try_lock(folder / kClaimName, LOCK_SH);
}

std::vector<fs::path> open_to_others(const fs::path& folder) {
  std::vector<fs::path> exposed;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code gone;
    const fs::perms permissions = entry.status(gone).permissions();
    if (!gone && is_ours(entry) && (permissions & kOthers) != fs::perms::none) exposed.push_back(entry);
  }
  return exposed;
}

void remove_socket(const fs::path& folder) { ::unlink((folder / kSocketName).c_str()); }

Descriptor listen_for_clients(const fs::path& folder) {
  remove_socket(folder);
  Descriptor socket = new_socket();
  check(at_socket(folder, socket, ::bind), "create a socket in " + folder.string());
  check(::listen(socket.get(), SOMAXCONN), "listen in " + folder.string());
  return socket;
}

Descriptor accept_client(const Descriptor& listener) {
  Descriptor client(check(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept a client"));
  return same_user(client) ? std::move(client) : Descriptor();
}

Descriptor connect_to_agent(const fs::path& folder) {
  Descriptor socket = new_socket();
  if (at_socket(folder, socket, ::connect) < 0) return {};
  if (!same_user(socket)) throw std::runtime_error("another user's agent serves " + folder.string());
  return socket;
}

int process_behind(const Descriptor& socket) { return peer_of(socket).value_or(ucred()).pid; }

void ask_to_stop(const Descriptor& socket) {
  // 0 is one in another namespace, and to `kill` would mean this one's group.
  if (const int process = process_behind(socket); process > 0) ::kill(process, SIGTERM);
}

bool readable_within(const Descriptor& socket, std::chrono::milliseconds patience) {
  pollfd item{.fd = socket.get(), .events = POLLIN};
  return ::poll(&item, 1, static_cast<int>(patience.count())) != 0;
}

void finish_sending(const Descriptor& socket) { ::shutdown(socket.get(), SHUT_WR); }

}  // namespace waymark::os
