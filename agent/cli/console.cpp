#include "cli/console.hpp"

#include <iostream>

#include "os/launch_agent.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"

namespace waymark::cli {

Json Console::call(const std::string& method, const Json& params, const Rpc::Listener& listener) {
  if (!agent_) agent_.emplace(os::connect_or_start_agent(os::profile_folder()));
  return agent_->call(method, params, listener);
}

void Console::print(const Json& result, Show show) const {
  if (json) {
    std::cout << to_text(result) << '\n';
  } else {
    show(std::cout, result);
  }
}

bool Console::confirm(const std::string& question) {
  if (!os::input_is_terminal()) return false;
  std::cerr << question << " [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "Y" || answer == "yes";
}

std::ostream& Console::preamble() const { return json ? std::cerr : std::cout; }

void Console::insist(const std::string& question) const {
  if (!yes && !confirm(question))
    throw std::runtime_error("nothing was changed; answer yes at the terminal, or add --yes");
}

}  // namespace waymark::cli
