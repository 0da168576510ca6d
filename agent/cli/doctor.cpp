#include "cli/doctor.hpp"

#include <fmt/format.h>

#include "cli/show.hpp"
#include "doctor/check_json.hpp"
#include "doctor/machine_checks.hpp"
#include "os/launch_agent.hpp"
#include "os/profile_folder.hpp"

namespace waymark::cli {
namespace {

constexpr std::chrono::seconds kPatience(15);

Json without_agent(const std::filesystem::path& profile, std::string finding, std::string cure) {
  Checks checks = check_machine(profile);
  checks.insert(checks.begin(), {"agent", Check::State::failed, std::move(finding), std::move(cure)});
  return describe_checks(checks);
}

Json examine(const std::filesystem::path& profile) {
  try {
    const os::Descriptor socket = os::connect_or_start_agent(profile);
    os::write_frame(socket.get(), Rpc::request("settings", Json::object()));
    if (os::readable_within(socket, kPatience))
      return Rpc(os::connect_or_start_agent(profile)).call("doctor");
    const int process = os::process_behind(socket);
    return without_agent(
        profile, fmt::format("Process {} holds the profile and does not answer.", process),
        fmt::format("Run `kill -9 {}`, which loses nothing. The next command starts another.", process));
  } catch (const std::runtime_error& error) {
    return without_agent(profile, fmt::format("It is out of order: {}.", error.what()),
                         "Mend that, and any failure below. `waymark serve` runs it in the foreground.");
  }
}

void show_checks(std::ostream& out, const Json& result) {
  for (const Json& check : result["checks"]) {
    const std::string pool = check.contains("pool") ? " (" + text(check["pool"]) + ")" : "";
    out << fmt::format("{:<8} {}{}: {}\n", text(check["state"]), text(check["subject"]), pool,
                       text(check["finding"]));
    if (check.contains("cure")) out << fmt::format("{:<8} {}\n", "", text(check["cure"]));
  }
}

}  // namespace

void doctor(const Console& console) {
  const Json result = examine(os::profile_folder());
  console.print(result, show_checks);
  const auto failed =
      std::ranges::count_if(result["checks"], [](const Json& check) { return check["state"] == "failed"; });
  if (failed != 0) throw std::runtime_error(counted(failed, "check") + " failed");
}

}  // namespace waymark::cli
