#include "cli/member_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "cli/commands.hpp"
#include "cli/show_pools.hpp"

namespace waymark::cli {
namespace {

void show_member(std::ostream& out, const Json& member, std::size_t depth) {
  const auto note = [&](const char* field, const char* words) {
    return member[field].get<bool>() ? words : "";
  };
  out << fmt::format(
      "{}  {:{}}{}{}: {}{}{}{}{}{}\n", text(member["id"]), "", 2 * depth, text(member["name"]),
      note("me", " (you)"), member["state"] == "member" ? "" : text(member["state"]) + ", ",
      note("admin", "administrator, "), note("muted", "muted, "), count(member["marks"], "mark"),
      member["addresses"].empty() ? "" : ", at " + joined(member["addresses"]),
      member["state"] == "member" ? note("shares_invitation", "; somebody else used the same invitation")
                                  : "");
  if (!member["me"].get<bool>() || member["devices"].size() < 2) return;
  for (const Json& device : member["devices"]) {
    out << fmt::format("{:{}}device {}{}\n", "", text(member["id"]).size() + 2 * depth + 4,
                       text(device["id"]), device["this"].get<bool>() ? " (this one)" : "");
  }
}

// Each under their inviter.
void show_members(std::ostream& out, const Json& list) {
  constexpr std::size_t kDeepestIndent = 16;
  std::map<std::string, std::vector<const Json*>> invitees;
  for (const Json& member : list["members"]) invitees[member.value("inviter", "")].push_back(&member);
  for (std::vector<std::pair<const Json*, std::size_t>> stack{{invitees[""].at(0), 0}}; !stack.empty();) {
    const auto [member, depth] = stack.back();
    stack.pop_back();
    show_member(out, *member, std::min(depth, kDeepestIndent));
    const std::vector<const Json*> below = std::exchange(invitees[text((*member)["id"])], {});
    std::for_each(below.rbegin(), below.rend(),
                  [&, at = depth](const Json* invitee) { stack.emplace_back(invitee, at + 1); });
  }
}

void show_admin(std::ostream& out, const Json& member) {
  out << text(member["name"]) << (member["admin"].get<bool>() ? " is an" : " is not an")
      << " administrator.\n";
}

void show_mutes(std::ostream& out, const Json& mutes) {
  if (mutes["members"].empty() && mutes["sites"].empty()) out << "Nobody and no site is muted.\n";
  for (const Json& member : mutes["members"]) out << "Muted: " << member_name(member) << '\n';
  for (const Json& site : mutes["sites"]) out << "Muted: " << text(site) << '\n';
}

std::string removal_words(const Json& removal) {
  return (removal["removed"].empty() ? "nobody new" : joined(removal["removed"])) +
         (removal["erased"] == 0 ? ""
                                 : "; " + count(removal["erased"], "mark") + " to be erased at every member");
}

void confirm(const Console& console, const std::string& question) {
  if (!console.yes && !Console::confirm(question))
    throw std::runtime_error("nothing was changed; answer yes at the terminal, or add --yes");
}

void remove_member(Invocation& in) {
  if (!in.console.yes) {
    Json trial = in.params;
    trial["dry_run"] = true;
    const Json plan = in.console.call("pool.remove", trial);
    if (!plan["unreached"].empty()) {
      std::cerr << "Not reached: " << joined(plan["unreached"])
                << ". Anyone whom they have just admitted for this member will need a new invitation.\n";
    }
    confirm(in.console, "Remove " + removal_words(plan) + "?");
  }
  in.console.print(in.console.call("pool.remove", in.params), [](std::ostream& out, const Json& done) {
    out << "Removed " << removal_words(done) << ".\n";
  });
}

void leave_pool(Invocation& in) {
  const bool erase = in.params.erase("erase") != 0;
  const bool chosen = in.params.erase("keep") != 0 || erase;
  in.params["marks"] = erase ? "erase" : "keep";
  if (!chosen) {
    if (!Console::confirm(
            "Leave the pool? On the device with which you joined, that ends your linked devices too.\n"
            "It takes a new invitation to come back.")) {
      throw std::runtime_error(
          "nothing was changed; say what becomes of your marks, with --erase-marks or --keep-marks");
    }
    if (Console::confirm("Erase your marks at every member? Otherwise the pool keeps them."))
      in.params["marks"] = "erase";
  }
  in.console.print(in.console.call("pool.leave", in.params), show_pool);
}

void open_pool(Invocation& in) {
  confirm(
      in.console,
      "Anyone with a reusable invitation will be able to join, and to read your marks. Other members' marks\n"
      "are withheld until each agrees. It cannot be undone. Open the pool?");
  in.console.print(in.console.call("pool.open", in.params), show_pool);
}

void agree(Invocation& in) {
  confirm(in.console, "Let anyone who joins the pool read your marks, past and future?");
  in.console.print(in.console.call("pool.agree", in.params), show_pool);
}

Command about_member(const Command& command) {
  command.text("MEMBER", "member", "A name or id from `waymark pool members`").required();
  pool_param(command, "--pool").type("NAME");
  return command;
}

}  // namespace

void add_member_commands(const Command& pool) {
  pool_param(pool.add("members", "Show who invited whom", {"pool members team"},
                      calls("pool.members", show_members)),
             "NAME");

  about_member(pool.add("admin", "Appoint an administrator",
                        {"pool admin laptop", "pool admin laptop --dismiss"},
                        calls("pool.admin", show_admin)))
      .toggle("--dismiss", "dismiss", "Make them an ordinary member again");

  const Command remove = about_member(
      pool.add("remove", "End a member's access",
               {"pool remove 3fa85c01", "pool remove 3fa85c01 --invitees --erase-marks"}, remove_member));
  remove.toggle("--invitees", "invitees", "Also everyone who joined through them");
  remove.toggle("--erase-marks", "erase", "Also erase their marks at every member");
  remove.yes();

  const Command unlink = pool.add("unlink", "End the access of another device of yours",
                                  {"pool unlink 3fa85c01d2e7b644"}, calls("pool.unlink", show_nothing));
  unlink.text("DEVICE", "device", "An id from `waymark pool members`").required();
  pool_param(unlink, "--pool").type("NAME");

  const Command mute =
      pool.add("mute", "Keep a member's marks, or those on a site, out of your results",
               {"pool mute 3fa85c01", "pool mute --site spam.example", "pool mute 3fa85c01 --undo"},
               calls("pool.mute", show_mutes));
  mute.text("MEMBER", "member", "A name or id from `waymark pool members`");
  mute.text("--site", "site", "A host, with its subdomains, in every pool").type("HOST");
  mute.toggle("--undo", "undo", "Hear them again");
  pool_param(mute, "--pool").type("NAME");

  const Command leave =
      pool.add("leave", "Leave a pool", {"pool leave team", "pool leave --erase-marks"}, leave_pool);
  pool_param(leave, "NAME");
  leave.toggle("--erase-marks", "erase", "Erase your marks at every member")
      .excludes(leave.toggle("--keep-marks", "keep", "Leave your marks to the pool"));

  for (const Command& verb :
       {pool.add("open", "Allow reusable invitations, for good", {"pool open team"}, open_pool),
        pool.add("agree", "Share your marks with a pool that has been opened", {"pool agree team"}, agree)}) {
    pool_param(verb, "NAME");
    verb.yes();
  }
}

}  // namespace waymark::cli
