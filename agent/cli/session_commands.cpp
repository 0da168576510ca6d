#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/show.hpp"

namespace waymark::cli {
namespace {

void show_sessions(std::ostream& out, const Json& list) {
  for (const Json& session : list["sessions"]) {
    out << text(session["start"]);
    if (session["mission"] != session["searches"][0]["id"])
      out << ", going on from search " << text(session["mission"]);
    out << '\n';
    for (const Json& search : session["searches"]) {
      out << "  " << text(search["id"]) << "  " << text(search["query"]) << '\n';
      for (const Json& page : search["pages"]) {
        const std::string seconds =
            page["seconds"].is_null() ? "" : fmt::format("  {:.0f} s", real(page["seconds"]));
        out << fmt::format("    {:+.2f}  {}{}  {}\n", real(page["weight"]), text(page["url"]), seconds,
                           joined(page["evidence"]));
      }
    }
  }
  out << list["sessions"].size() << " of " << count(list["total"], "session") << ".\n";
}

Command add_correction(const Command& sessions, const char* action, const char* help, const char* example) {
  const Command command =
      sessions.add(action, help, {example}, calls_with("sessions.correct", "action", action, show_nothing));
  command.text("SEARCH", "search", "A search's id, from `waymark sessions`").required();
  return command;
}

}  // namespace

void add_session_commands(const Command& waymark) {
  const Command sessions = waymark.add(
      "sessions", "List your search sessions, newest first",
      {"sessions --limit 5", "sessions --since yesterday", "sessions split 3fa85c01d2"}, [](Invocation& in) {
        constexpr int kScreenful = 20;
        if (!in.console.json && !in.params.contains("limit")) in.params["limit"] = kScreenful;
        calls("sessions", show_sessions)(in);
      });
  sessions.number("--limit", "limit", "At most this many (default: 20; with --json, all)");
  sessions.text("--since", "since", "2026-01-05, yesterday, 7d and the like").type("TIME");
  add_correction(sessions, "split", "Start a new session at a search", "sessions split 3fa85c01d2");
  add_correction(sessions, "join", "Make a search go on with the session before it",
                 "sessions join 3fa85c01d2");
  add_correction(sessions, "detach", "Make a search's session start a mission of its own",
                 "sessions detach 3fa85c01d2");
  add_correction(sessions, "resume", "Put two searches' sessions in one mission",
                 "sessions resume 3fa85c01d2 e7b6440c19")
      .text("OTHER", "other", "Another search's id")
      .required();
}

}  // namespace waymark::cli
