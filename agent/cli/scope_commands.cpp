#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/show.hpp"
#include "privacy/scope.hpp"

namespace waymark::cli {
namespace {

void show_hosts(std::ostream& out, const Json& hosts) {
  for (const Json& host : hosts)
    out << "  " << text(host["host"])
        << (host["internal"] == true ? "  (internal: never fetched, always needs approval)\n" : "\n");
}

void show_scope(std::ostream& out, const Json& scope) {
  out << "Your scope in " << text(scope["pool"])
      << (scope["hosts"].empty() ? " is empty: nothing leaves by itself.\n" : ":\n");
  show_hosts(out, scope["hosts"]);
  if (scope["unaccepted"].empty()) return;
  out << "Proposed by the pool, for `waymark pool scope accept`:\n";
  show_hosts(out, scope["unaccepted"]);
}

void show_proposal(std::ostream& out, const Json& scope) {
  out << "The pool " << text(scope["pool"])
      << (scope["proposal"].empty() ? " proposes no host.\n" : " proposes:\n");
  show_hosts(out, scope["proposal"]);
  out << "Each member decides with `waymark pool scope accept`, and so do you.\n";
}

Json scope_now(Invocation& in) {
  return in.console.call("scope.list", {{"pool", in.params.value("pool", "")}});
}

// Asks about these hosts and adds just them, whatever the pool proposes by the time of the answer.
void widen(Console& console, const Json& scope, const Json& hosts) {
  Json params{{"pool", scope["pool"]}};
  for (const Json& host : hosts)
    params[host["internal"] == true ? "internal_hosts" : "hosts"].push_back(host["host"]);
  if (params.contains("hosts")) {
    show_hosts(console.preamble(), hosts);
    console.preamble() << '\n' << text(scope["warning"]) << "\n\n";
    console.insist(
        fmt::format("Add {} to your scope in {}?", counted(hosts.size(), "host"), text(scope["pool"])));
  }
  console.print(hosts.empty() ? scope : console.call("scope.add", params), show_scope);
}

void add(Invocation& in) {
  const bool internal = in.params.value("internal", false);
  widen(in.console, scope_now(in), json_array(in.words, [&](const std::string& word) {
          return Json{{"host", read_scope_host(word, internal).host}, {"internal", internal}};
        }));
}

void accept(Invocation& in) {
  const Json scope = scope_now(in);
  const Json& offered = scope["unaccepted"];
  const Json named = json_array(in.words, [&](const std::string& word) {
    const std::string host = read_scope_host(word, true).host;
    const auto found =
        std::ranges::find_if(offered, [&](const Json& entry) { return entry["host"] == host; });
    if (found == offered.end())
      throw std::invalid_argument(host + " is not proposed, or is in your scope already");
    return *found;
  });
  widen(in.console, scope, named.empty() ? offered : named);
}

Action calls_with_hosts(const char* method, Show show) {
  return [method, show](Invocation& in) {
    in.params["hosts"] = in.words;
    calls(method, show)(in);
  };
}

}  // namespace

void add_scope_commands(const Command& pool) {
  const Command scope = pool.add("scope", "Show or choose the sites whose marks leave without a click",
                                 {"pool scope", "pool scope add docs.python.org", "pool scope accept"},
                                 calls("scope.list", show_scope));
  const Command add_verb =
      scope.add("add", "Always share these sites, or name them internal",
                {"pool scope add docs.python.org", "pool scope add --internal wiki.example.org"}, add);
  const Command remove =
      scope.add("remove", "Have these sites' marks wait for approval again",
                {"pool scope remove docs.python.org"}, calls_with_hosts("scope.remove", show_scope));
  const Command accept_verb = scope.add("accept", "Add what the pool proposes to your scope",
                                        {"pool scope accept", "pool scope accept docs.python.org"}, accept);
  const Command propose =
      scope.add("propose", "Propose sites to the members, as an administrator",
                {"pool scope propose docs.python.org cmake.org", "pool scope propose --withdraw cmake.org"},
                calls_with_hosts("scope.propose", show_proposal));
  for (const Command& verb : {add_verb, remove, propose})
    verb.words("HOST", "Exact hosts; a subdomain is another host").required();
  accept_verb.words("HOST", "Only these (default: all that are proposed)");
  const char* internal_help = "Never fetch them, and always ask";
  add_verb.toggle("--internal", "internal", internal_help);
  propose.toggle("--internal", "internal", internal_help)
      .excludes(propose.toggle("--withdraw", "withdraw", "Take them out of the proposal"));
  for (const Command& verb : {add_verb, accept_verb}) verb.yes();
  const Option name = pool_param(scope, "NAME");
  pool_param(scope, "--pool").type("NAME").excludes(name);
  for (const Command& verb : {add_verb, remove, accept_verb, propose})
    pool_param(verb, "--pool").type("NAME");
}

}  // namespace waymark::cli
