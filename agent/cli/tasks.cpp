#include "cli/tasks.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/show.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"

namespace waymark::cli {
namespace {

// Shows the site's marks and returns the ids of those that the user said yes to.
Json ids_for_site(Console& console, Decision decision, const Json& params) {
  const Json listed = console.call("outbox.list", params);
  std::ostream& out = console.json ? std::cerr : std::cout;
  Json ids = Json::array();
  for (const Json& mark : listed["marks"]) {
    if (decision == Decision::approve && !mark["flags"].empty()) continue;
    show_mark(out, mark);
    ids.push_back(mark["id"]);
  }
  if (const std::size_t flagged = listed["marks"].size() - ids.size(); flagged > 0) {
    out << "Left out: " << counted(flagged, "flagged mark") << ", to be approved by id.\n";
  }
  const char* verb = decision == Decision::approve ? "Share" : "Discard";
  if (ids.empty() || console.yes ||
      Console::confirm(fmt::format("{} {}?", verb, counted(ids.size(), "mark"))))
    return ids;
  throw std::runtime_error("nothing was changed; answer yes at the terminal, or add --yes");
}

}  // namespace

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

void decide(Console& console, Decision decision, Json params, const std::vector<std::string>& ids) {
  const bool approving = decision == Decision::approve;
  if (ids.empty() && !params.contains("site")) {
    throw std::invalid_argument("name the marks by their ids, from `waymark outbox list`, or by --site HOST");
  }
  const Json chosen = ids.empty() ? ids_for_site(console, decision, params) : Json(ids);
  params.erase("site");
  params["ids"] = chosen;
  console.print(chosen.empty() ? Json{{approving ? "approved" : "discarded", 0}}
                               : console.call(approving ? "outbox.approve" : "outbox.discard", params),
                show_decided);
}

}  // namespace waymark::cli
