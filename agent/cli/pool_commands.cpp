#include "cli/commands.hpp"
#include "cli/member_commands.hpp"
#include "cli/show_pools.hpp"
#include "cli/tasks.hpp"

namespace waymark::cli {
namespace {

void address_param(const Command& command) {
  command.text("--address", "address", "What members dial, if not where you listen").type("HOST:PORT");
}

void member_params(const Command& command, const char* listen_help) {
  command.text("--me", "me", "Your name in the pool (default: your login name)").type("NAME");
  command.text("--listen", "listen", listen_help).type("HOST:PORT");
  address_param(command);
}

}  // namespace

Option pool_param(const Command& command, const char* flag) {
  return command.text(flag, "pool", "The pool; a member of one may leave it out");
}

void add_pool_commands(const Command& waymark) {
  const Command pool =
      waymark.add("pool", "Share marks with colleagues", {"pool create team", "pool join INVITE"});
  const Command create =
      pool.add("create", "Found a pool",
               {"pool create team", "pool create team --listen '*:7470' --address pool.example.org:7470"},
               calls("pool.create", show_pool));
  create.text("NAME", "name", "The pool's name").required();
  member_params(create, "Where members reach you (default: every interface, a free port)");
  create.toggle("--open", "open", "For a community: allow reusable invitations");

  const Command invite =
      pool.add("invite", "Make an invitation, by default for one person",
               {"pool invite team --days 2", "pool invite --reusable", "pool invite --device"},
               calls("pool.invite", show_invite));
  pool_param(invite, "NAME");
  invite.number("--days", "days", "How long it lasts (default: 7, or 1 for a device)");
  invite.toggle("--reusable", "reusable", "For anyone who has it, in an open pool");
  invite.toggle("--device", "device", "For another device of your own");
  pool_param(pool.add("invitations", "List the invitations that still work", {"pool invitations"},
                      calls("pool.invitations", show_invitations)),
             "NAME");
  const Command revoke = pool.add("revoke", "Cancel an invitation", {"pool revoke 3fa85c01d2e7b644"},
                                  calls("pool.revoke", show_nothing));
  revoke.text("ID", "id", "From `waymark pool invitations`").required();
  pool_param(revoke, "--pool").type("NAME");

  const Command join =
      pool.add("join", "Join a pool", {"pool join waymark:CAESI...", "pool join - --me laptop < invite.txt"},
               [](Invocation& in) { join_pool(in.console, in.params); });
  join.text("INVITE", "invite", "The invitation, or - to read it from standard input").required();
  join.text("--name", "name", "Your own name for the pool").type("NAME");
  member_params(join, "Where members reach you (default: none; you dial them)");
  join.yes();

  const Command listen =
      pool.add("listen", "Change where members reach you", {"pool listen '*:7470'", "pool listen none"},
               calls("pool.listen", show_pool));
  listen.text("HOST:PORT", "listen", "Where to listen, or none").required();
  pool_param(listen, "--pool");
  address_param(listen);

  pool.add("sync", "Exchange with the reachable members now, and wait", {"pool sync"},
           calls("pool.sync", show_sync))
      .text("NAME", "pool", "The pool (default: all)");
  pool.add("list", "List your pools", {"pool list"}, calls("pool.list", show_pools));
  add_member_commands(pool);
  add_scope_commands(pool);
}

}  // namespace waymark::cli
