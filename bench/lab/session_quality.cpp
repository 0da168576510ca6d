#include "lab/session_quality.hpp"

#include "activity/sessions.hpp"
#include "lab/data_set.hpp"

namespace waymark::lab {

Json session_quality(const std::filesystem::path& folder, const std::filesystem::path& out) {
  struct Step {
    const LoggedSearch* previous;
    const LoggedSearch* search;
    bool opens;
  };
  const std::vector<LoggedSearch> searches = read_searches(folder / "searches.jsonl");
  std::map<std::string, std::pair<const LoggedSearch*, int>> latest;  // With its session, for each member.
  std::vector<Step> steps;
  int sessions = 0;
  std::ofstream file = create_file(out);
  for (const LoggedSearch& search : searches) {
    auto& [previous, session] = latest[search.member];
    const bool opens = previous == nullptr ||
                       opens_session(previous->query(), search.query(), search.time() - previous->time());
    if (previous != nullptr) steps.push_back({previous, &search, opens});
    if (opens) session = ++sessions;
    previous = &search;
    file << search.id << '\t' << session << '\t' << session << '\n';
  }
  file.close();

  Json figures{{"searches", searches.size()}, {"sessions", sessions}};
  const Table labels = read_table(folder / "labels.tsv");
  if (labels.empty()) return figures;
  const auto label = [&](const LoggedSearch* search) {
    const auto row = labels.find(search->id);
    if (row == labels.end()) throw std::invalid_argument("labels.tsv lacks " + search->id);
    return row->second.at(0);
  };
  double both = 0;
  double either = 0;
  for (const Step& step : steps) {
    const bool boundary = label(step.previous) != label(step.search);
    both += boundary && step.opens ? 1 : 0;
    either += boundary || step.opens ? 1 : 0;
  }
  figures["boundary_f1"] = rounded(2 * both / (both + either));
  return figures;
}

}  // namespace waymark::lab
