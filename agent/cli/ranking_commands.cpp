#include "cli/commands.hpp"
#include "cli/show.hpp"

namespace waymark::cli {

void add_ranking_commands(const Command& waymark) {
  const Command rerank = waymark.add(
      "rerank", "Order an engine's results by your marks and the pool's",
      {"rerank 'cmake link order' https://example.org/a https://example.org/b"}, [](Invocation& in) {
        in.params["results"] = json_array(in.words, [](const auto& url) { return Json{{"url", url}}; });
        calls("rerank", show_ranking)(in);
      });
  rerank.text("QUERY", "query", "What was searched for").required();
  rerank.words("URL", "The results, in the engine's order");

  const Command sessions =
      waymark.add("sessions", "List your search sessions, newest first",
                  {"sessions --limit 5", "sessions --since yesterday"}, [](Invocation& in) {
                    constexpr int kScreenful = 20;
                    if (!in.console.json && !in.params.contains("limit")) in.params["limit"] = kScreenful;
                    calls("sessions", show_sessions)(in);
                  });
  sessions.number("--limit", "limit", "At most this many (default: 20; with --json, all)");
  sessions.text("--since", "since", "2026-01-05, yesterday, 7d and the like").type("TIME");

  waymark.add("expertise", "Show how good a searcher you are, and each member", {"expertise"},
              calls("expertise", show_expertise));
  waymark.add("trust", "Show how far each member is believed", {"trust"}, calls("trust", show_trust));
}

}  // namespace waymark::cli
