#include "cli/show_pools.hpp"

#include <fmt/format.h>

#include <iostream>
#include <map>

#include "cli/show_reach.hpp"

namespace waymark::cli {

void show_pool(std::ostream& out, const Json& pool) {
  out << fmt::format("Pool {}, as {}: {}, {} shared, {} in your outbox\n", text(pool["name"]),
                     text(pool["me"]), count(pool["members"], "member"), count(pool["marks"], "mark"),
                     pool["waiting"].get<std::size_t>());
  show_reach(out, pool);
}

void show_pools(std::ostream& out, const Json& list) {
  if (list["pools"].empty()) out << "You are in no pool. See `waymark pool --help`.\n";
  for (const Json& pool : list["pools"]) show_pool(out, pool);
}

void show_invite(std::ostream& out, const Json& invite) {
  out << text(invite["invite"]) << '\n';
  std::cerr << "Send this privately to one person, for `waymark pool join`. It works once, until the end of "
            << text(invite["expires"]) << " UTC.\n";
}

void show_invitation(std::ostream& out, const Json& inspected) {
  out << fmt::format(
      "{} invites you to the pool {}, at {}.\nIts members will see your name, and only the marks that you "
      "approve.\n",
      text(inspected["inviter"]), text(inspected["pool"]), joined(inspected["addresses"]));
}

void show_sync(std::ostream& out, const Json& report) {
  for (const Json& member : report["members"]) {
    out << member_name(member) << ": " << (member.contains("problem") ? text(member["problem"]) : "in step")
        << '\n';
  }
  if (report["members"].empty()) out << "No other member listens or is connected.\n";
  out << "Received " << count(report["received"], "record") << ", sent " << report["sent"] << ".\n";
}

void show_members(std::ostream& out, const Json& list) {
  std::map<Json, std::string> names;
  for (const Json& member : list["members"]) {
    names[member["id"]] = text(member["name"]);
    out << fmt::format("{}  {}{}: {}, {}{}\n", text(member["id"]), text(member["name"]),
                       member["me"].get<bool>() ? " (you)" : "",
                       member.contains("inviter") ? "invited by " + names[member["inviter"]] : "founder",
                       count(member["marks"], "mark"),
                       member["addresses"].empty() ? "" : ", at " + joined(member["addresses"]));
  }
}

}  // namespace waymark::cli
