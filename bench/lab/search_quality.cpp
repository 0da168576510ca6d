#include "lab/search_quality.hpp"

#include "client/throwaway.hpp"
#include "lab/measures.hpp"

namespace waymark::lab {
namespace {

constexpr std::size_t kDepth = 1000;
constexpr std::size_t kResultsPerReply = 500;  // A host's reply has a limit.

Answer ask(ThrowawayMember& me, const std::string& id, Json params) {
  Answer answer{id};
  params["limit"] = kResultsPerReply;
  for (std::size_t offset = 0; offset < kDepth && answer.results.size() == offset;
       offset += kResultsPerReply) {
    params["offset"] = offset;
    const Json found = me.call("search", params);
    for (const Json& page : found["results"]) answer.results.push_back({page["url"]});
  }
  return answer;
}

}  // namespace

Json search_quality(const std::filesystem::path& folder, const std::string& model,
                    const std::filesystem::path& out) {
  ThrowawayMember me;
  const std::filesystem::path pages = std::filesystem::absolute(folder / "pages.jsonl");
  me.call("import", {{"path", pages.string() + (std::filesystem::exists(pages) ? "" : ".gz")}});
  std::vector<Answer> answers;
  std::ofstream lines = create_file(out);
  for (const auto& [id, row] : read_table(folder / "queries.tsv")) {
    Json params{{"query", row.at(0)}};
    if (!model.empty()) params["model"] = model;
    const Answer& answer = answers.emplace_back(ask(me, id, params));
    lines << to_text({{"id", id},
                      {"urls", json_array(answer.results, [](const Result& result) { return result.url; })}})
          << '\n';
  }
  if (answers.empty()) throw std::invalid_argument((folder / "queries.tsv").string() + " has no queries");
  return measure(folder, answers);
}

}  // namespace waymark::lab
