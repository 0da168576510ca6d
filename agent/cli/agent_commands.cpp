#include <iostream>

#include "cli/commands.hpp"
#include "cli/demo.hpp"
#include "cli/doctor.hpp"
#include "cli/line_api.hpp"
#include "cli/show.hpp"
#include "cli/tasks.hpp"
#include "daemon/serve.hpp"
#include "os/profile_folder.hpp"
#include "schemas/embedded.hpp"

namespace waymark::cli {
namespace {

void run_agent(Invocation& in) {
  Serving how = Serving::foreground;
  if (in.params.contains("on_demand")) how = Serving::on_demand;
  if (in.params.contains("service")) how = Serving::service;
  serve(os::profile_folder(), how);
}

}  // namespace

void add_agent_commands(const Command& waymark) {
  waymark.add("demo", "Watch three throwaway members share a search", {"demo"},
              [](Invocation& in) { demo(in.console.json); });
  waymark.add("status", "Show the agent, its profile and its pools", {"status", "status --json"},
              calls("status", show_status));
  waymark.add("doctor", "Check the profile and try every member, and say how to mend what is wrong",
              {"doctor", "doctor --json"}, [](Invocation& in) { doctor(in.console); });
  waymark.add("pause", "Stop recording and re-ranking in every browser", {"pause"},
              calls("pause", show_paused));
  waymark.add("resume", "Record and re-rank again", {"resume"}, calls("resume", show_paused));
  waymark.add("stop", "End the agent; it starts again when needed", {"stop"},
              [](Invocation& in) { stop(in.console); });
  const Command serve =
      waymark.add("serve", "Run the agent in the foreground", {"serve", "serve --service"}, run_agent);
  serve.toggle("--service", "service", "Take over from an agent that was started on demand, as under systemd")
      .excludes(serve.toggle("--on-demand", "on_demand", "").hidden());
  waymark
      .add("api", "Speak JSON-RPC 2.0 on the standard streams, one message a line",
           {R"(api <<< '{"jsonrpc":"2.0","id":1,"method":"status"}')", "api --schema"},
           [](Invocation& in) {
             in.params.contains("schema") ? static_cast<void>(std::cout << schemas::kApi) : relay_lines();
           })
      .toggle("--schema", "schema", "Print the JSON Schema of every method instead");
}

void add_site_commands(const Command& waymark) {
  const Command sites =
      waymark.add("sites", "Choose the sites that are never recorded", {"sites block hr.example.org"});
  sites.add("list", "List the blocked sites", {"sites list"}, calls("settings", show_sites));
  for (const Command& verb : {sites.add("block", "Never record a site or its subdomains",
                                        {"sites block hr.example.org"}, calls("sites.block", show_nothing)),
                              sites.add("unblock", "Record a site again", {"sites unblock discord.com"},
                                        calls("sites.unblock", show_nothing))}) {
    verb.text("HOST", "site", "A host or URL").required();
  }
}

}  // namespace waymark::cli
