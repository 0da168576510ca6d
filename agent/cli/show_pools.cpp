#include "cli/show_pools.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/show_reach.hpp"

namespace waymark::cli {
namespace {

void show_former(std::ostream& out, const Json& pool) {
  out << fmt::format("Pool {}: you {}. This profile keeps only your own {}, so that you can retract.\n",
                     text(pool["name"]), pool["state"] == "left" ? "have left" : "were removed",
                     count(pool["marks"], "mark"));
  if (!pool["addresses"].empty() && !pool["undelivered"].get<bool>()) {
    out << "  No other member listens, so you do until each has heard, or until `waymark pool listen "
           "none`.\n";
  }
  if (!pool["undelivered"].get<bool>()) return;
  out << "  No member has heard your last word yet. The agent goes on trying while it runs.\n";
  show_reach(out, pool);
}

}  // namespace

void show_pool(std::ostream& out, const Json& pool) {
  if (pool["state"] != "member") return show_former(out, pool);
  out << fmt::format("Pool {}{}, as {}: {}, {} shared, {} in your outbox\n", text(pool["name"]),
                     pool["open"].get<bool>() ? " (open)" : "", text(pool["me"]),
                     count(pool["members"], "member"), count(pool["marks"], "mark"),
                     pool["waiting"].get<std::size_t>());
  if (pool["withheld"].get<bool>()) {
    out << "  It has been opened to anyone with a reusable invitation. Your marks are withheld from "
           "newcomers,\n"
           "  and no new one leaves, until `waymark pool agree`.\n";
  }
  show_reach(out, pool);
}

void show_pools(std::ostream& out, const Json& list) {
  if (list["pools"].empty()) out << "You are in no pool. See `waymark pool --help`.\n";
  for (const Json& pool : list["pools"]) show_pool(out, pool);
}

void show_invite(std::ostream& out, const Json& invite) {
  out << text(invite["invite"]) << '\n';
  const char* use = "Send this privately to one person, for `waymark pool join`. It works once";
  if (invite["kind"] == "reusable") use = "Anyone who has this can join, with `waymark pool join`. It works";
  if (invite["kind"] == "device")
    use =
        "Run `waymark pool join` with this on your other device. Whoever has it can share as you. It works "
        "once";
  std::cerr << fmt::format(
      "{}, until the end of {} UTC,\nwhile one of these is online: {}. To cancel: waymark pool revoke {}\n",
      use, text(invite["expires"]), joined(invite["doors"]), text(invite["id"]));
}

void show_invitation(std::ostream& out, const Json& inspected) {
  out << fmt::format(inspected["kind"] == "device"
                         ? fmt::runtime("This makes this profile a device of {} in the pool {}, at {}.\n")
                         : fmt::runtime("{} invites you to the pool {}, at {}.\n"),
                     text(inspected["inviter"]), text(inspected["pool"]), joined(inspected["addresses"]))
      << "Its members will see your name, and only the marks that you choose to share.\n";
  if (inspected["open"].get<bool>())
    out << "The pool is open: anyone with a reusable invitation can join it.\n";
}

void show_invitations(std::ostream& out, const Json& list) {
  if (list["invitations"].empty()) out << "No invitation is open.\n";
  for (const Json& invitation : list["invitations"]) {
    out << fmt::format("{}  {}, from {}, until {}{}\n", text(invitation["id"]), text(invitation["kind"]),
                       text(invitation["inviter"]), text(invitation["expires"]),
                       invitation["used"] == 0 ? "" : ", used " + count(invitation["used"], "time"));
  }
}

void show_sync(std::ostream& out, const Json& report) {
  for (const Json& member : report["members"]) {
    out << member_name(member) << ": " << (member.contains("problem") ? text(member["problem"]) : "in step")
        << '\n';
  }
  if (report["members"].empty()) out << "No other member listens or is connected.\n";
  out << "Received " << count(report["received"], "record") << ", sent " << report["sent"] << ".\n";
}

}  // namespace waymark::cli
