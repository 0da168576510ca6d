#include "cli/show_reach.hpp"

#include <fmt/format.h>

namespace waymark::cli {
namespace {

constexpr std::size_t kMaxListed = 10;

void show_names(std::ostream& out, const char* heading, const Json& peers, bool reachable) {
  Json names = Json::array();
  for (const Json& peer : peers) {
    if (peer["reachable"] == reachable && !peer.contains("problem")) names.push_back(peer["name"]);
  }
  if (names.empty()) return;
  out << heading << (names.size() > kMaxListed ? counted(names.size(), "device") : joined(names)) << '\n';
}

void show_peers(std::ostream& out, const Json& peers) {
  show_names(out, "  Reachable: ", peers, true);
  show_names(out, "  Not tried yet: ", peers, false);
  std::size_t missing = 0;
  for (const Json& peer : peers) {
    if (!peer.contains("problem") || ++missing > kMaxListed) continue;
    out << fmt::format("  Not reachable: {}: {}{}\n", text(peer["name"]), text(peer["problem"]),
                       peer.contains("last") ? "; last in step at " + text(peer["last"]) : "");
  }
  if (missing > kMaxListed)
    out << "  And " << missing - kMaxListed << " more; `waymark doctor` tries them all.\n";
}

}  // namespace

void show_reach(std::ostream& out, const Json& pool) {
  if (!pool.contains("problem") && !pool["addresses"].empty()) {
    out << "  Members reach you at " << joined(pool["addresses"]) << '\n';
  } else if (!pool.contains("problem") && pool["state"] == "member") {
    out << "  You do not listen; you dial the members who do.\n";
  }
  show_peers(out, pool["peers"]);
  for (const Json& advice : pool["advice"]) out << "  " << text(advice) << '\n';
}

}  // namespace waymark::cli
