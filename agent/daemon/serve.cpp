#include "daemon/serve.hpp"

#include <iostream>
#include <thread>

#include "daemon/connection.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"
#include "os/resources.hpp"

namespace waymark {

void Agent::exit() {
  const auto turn = profile.lock();
  os::remove_socket(folder);
  turn->db().checkpoint();
  std::_Exit(EXIT_SUCCESS);
}

void serve(const std::filesystem::path& folder, bool on_demand) {
  os::prepare_profile_folder(folder);
  const os::Descriptor lock = os::lock_profile(folder);
  if (!lock) {
    if (on_demand) return;
    throw std::runtime_error("an agent already serves " + folder.string() + "; `waymark stop` ends it");
  }
  os::keep_little_free_memory();
  os::block_stop_signals();
  os::ignore_broken_pipes();
  Agent agent(folder);
  const os::Descriptor listener = os::listen_for_clients(folder);
  if (on_demand) {
    os::detach(folder / "agent.log");
  } else {
    std::cerr << "Serving " << folder.string() << '\n';
  }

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
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  }
}

}  // namespace waymark
