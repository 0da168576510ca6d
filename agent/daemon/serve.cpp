#include "daemon/serve.hpp"

#include <iostream>
#include <thread>

#include "daemon/connection.hpp"
#include "daemon/weights_file.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"
#include "os/resources.hpp"
#include "os/service.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

// Tries until it gets a descriptor, for a limited time.
os::Descriptor insist(std::chrono::seconds patience, const std::function<os::Descriptor()>& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;; std::this_thread::sleep_for(50ms)) {
    const bool last = std::chrono::steady_clock::now() >= deadline;
    if (os::Descriptor got = attempt(); got || last) return got;
  }
}

os::Descriptor claim(const std::filesystem::path& folder) {
  os::Descriptor held = insist(1s, [&] { return os::claim_profile(folder); });
  if (!held) throw std::runtime_error("another service already serves " + folder.string());
  return held;
}

// An agent that is on its way up has the lock before it has a socket.
os::Descriptor take_over(const std::filesystem::path& folder) {
  return insist(60s, [&] {
    os::Descriptor lock = os::lock_profile(folder);
    if (const os::Descriptor other = lock ? os::Descriptor() : os::connect_to_agent(folder))
      os::ask_to_stop(other);
    return lock;
  });
}

}  // namespace

void Agent::exit() {
  os::report_stopping();
  const auto turn = profile.lock();
  os::remove_socket(folder);
  turn->db().checkpoint();
  std::_Exit(EXIT_SUCCESS);
}

void serve(const std::filesystem::path& folder, Serving how) {
  const bool on_demand = how == Serving::on_demand;
  os::ignore_broken_pipes();
  os::prepare_profile_folder(folder);
  if (on_demand && os::is_claimed(folder)) return;
  const os::Descriptor service = how == Serving::service ? claim(folder) : os::Descriptor();
  // An agent that has been stopped lets go of the lock a moment after its clients have seen it end.
  const os::Descriptor lock =
      service ? take_over(folder) : insist(on_demand ? 0s : 2s, [&] { return os::lock_profile(folder); });
  if (!lock) {
    if (on_demand) return;
    throw std::runtime_error("an agent already serves " + folder.string() + "; `waymark stop` ends it");
  }
  os::keep_little_free_memory();
  os::allow_many_descriptors();
  os::block_stop_signals();
  Agent agent(folder);
  const os::Descriptor listener = os::listen_for_clients(folder);
  if (on_demand) {
    os::detach(folder / "agent.log");
  } else {
    std::cerr << "Serving " << folder.string() << '\n';
  }
  try {
    load_weights(folder, agent.profile);
  } catch (const std::invalid_argument& error) {
    std::cerr << error.what() << '\n';
  }
  os::report_ready();

  std::thread([&agent] {
    os::wait_for_stop_signal();
    agent.exit();
  }).detach();
  for (;;) {
    try {
      if (os::Descriptor socket = os::accept_client(listener)) serve_client(agent, std::move(socket));
    } catch (const std::system_error& error) {
      // Out of descriptors or threads, until some client leaves.
      std::cerr << error.what() << '\n';
      std::this_thread::sleep_for(1s);
    }
  }
}

}  // namespace waymark
