#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/show.hpp"

namespace waymark::cli {
namespace {

void show_recommendations(std::ostream& out, const Json& list) {
  if (list["results"].empty())
    out << "Nothing yet: no trusted member has valued a page that you have not seen.\n";
  Json plain = list;
  for (Json& result : plain["results"]) result["added"] = false;
  show_ranking(out, plain);
}

void show_rules(std::ostream& out, const Json& list) {
  if (list["rules"].empty()) out << "No site has a rule.\n";
  for (const Json& rule : list["rules"])
    out << fmt::format("{:5}  {}\n", text(rule["rule"]), text(rule["site"]));
}

void show_weights(std::ostream& out, const Json& weights) {
  out << "Edit " << text(weights["path"]) << ", and run this again to put it in force.\n";
  if (weights["changed"].empty()) out << "All weights have their defaults.\n";
  for (const auto& entry : weights["changed"].items())
    out << "  " << entry.key() << " = " << entry.value() << '\n';
}

}  // namespace

void add_ranking_commands(const Command& waymark) {
  const Command rerank = waymark.add(
      "rerank", "Order an engine's results by your marks and the pool's",
      {"rerank 'cmake link order' https://example.org/a https://example.org/b"}, [](Invocation& in) {
        in.params["results"] = json_array(in.words, [](const auto& url) { return Json{{"url", url}}; });
        calls("rerank", show_ranking)(in);
      });
  rerank.text("QUERY", "query", "What was searched for").required();
  rerank.words("URL", "The results, in the engine's order");

  waymark
      .add("recommend", "List pages that trusted members valued, and that you have not seen",
           {"recommend --limit 5"}, calls("recommend", show_recommendations))
      .number("--limit", "limit", "At most this many (default: 20)");

  const Command vote =
      waymark.add("vote", "Say that a page served a search, or did not",
                  {"vote up https://example.org/a", "vote down https://example.org/b --query 'link order'"},
                  calls("vote", show_nothing));
  vote.text("VOTE", "vote", "up, down or clear").required();
  vote.text("URL", "url", "The page").required();
  vote.text("--query", "query", "What for (default: the search that last led to it)");

  const Command rule =
      waymark.add("rule", "Move a whole site in your results, or list such rules",
                  {"rule pin docs.python.org", "rule block spam.example", "rule"}, calls("rule", show_rules));
  rule.text("RULE", "rule", "pin, raise, lower, block or clear");
  rule.text("HOST", "site", "A host, with its subdomains");

  waymark.add("weights", "Put your own weights for the model in force", {"weights"},
              calls("weights", show_weights));
}

}  // namespace waymark::cli
