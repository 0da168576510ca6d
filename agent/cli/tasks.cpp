#include "cli/tasks.hpp"

#include <iostream>

#include "cli/show_pools.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"

namespace waymark::cli {
void stop(const Console& console) {
  os::Descriptor socket = os::connect_to_agent(os::profile_folder());
  const bool running = static_cast<bool>(socket);
  if (running) Rpc(std::move(socket)).stop_agent();
  console.print({{"stopped", running}}, [](std::ostream& out, const Json& result) {
    out << (result["stopped"].get<bool>() ? "Stopped.\n" : "The agent is not running.\n");
  });
}

void join_pool(Console& console, Json params) {
  if (params["invite"] == "-") {
    std::string text(os::kMaxRequestBytes / 1024, '\0');
    text.resize(std::cin.read(text.data(), std::ssize(text)).gcount());
    params["invite"] = text;
  } else if (!console.yes && os::input_is_terminal()) {
    show_invitation(std::cerr, console.call("pool.inspect", {{"invite", params["invite"]}}));
    if (!Console::confirm("Join?")) throw std::runtime_error("you did not join");
  }
  console.print(console.call("pool.join", params), show_pool);
}

}  // namespace waymark::cli
