#include "lab/session_quality.hpp"

#include "activity/missions.hpp"
#include "lab/data_set.hpp"
#include "profile/profile.hpp"

namespace waymark::lab {
namespace {

struct Placed {
  const LoggedSearch* search = nullptr;
  std::string session;
  std::string mission;
};

void place_member(std::span<Placed* const> lines, const Weights& weights) {
  Profile profile("", seeded_random(0));
  profile.set_weights(weights);
  std::vector<Event> events;
  for (const Placed* line : lines) std::ranges::copy(line->search->events, std::back_inserter(events));
  profile.record({"lab", true}, events, Change::bulk);
  std::vector<Session> sessions = list_sessions(profile.db(), Instant(), 0, lines.size());
  std::ranges::reverse(sessions);
  const std::vector<std::size_t> missions = group_missions(profile.db(), sessions);
  std::map<SearchId, std::size_t> session_of;
  for (std::size_t place = 0; place < sessions.size(); ++place) {
    for (const SearchRow& search : sessions[place]) session_of[search.id] = place;
  }
  for (Placed* line : lines) {
    const std::size_t session = session_of.at(
        SearchId{profile.db().count("SELECT id FROM visits WHERE uid = ?", line->search->events[0].visit)});
    line->session = line->search->member + '-' + std::to_string(session);
    line->mission = line->search->member + '-' + std::to_string(missions[session]);
  }
}

const std::vector<std::string>& labels_of(const Table& labels, const Placed& line) {
  const auto row = labels.find(line.search->id);
  if (row == labels.end()) throw std::invalid_argument("labels.tsv lacks " + line.search->id);
  return row->second;
}

double boundary_f1(const Table& labels, const std::map<std::string, std::vector<Placed*>>& members) {
  double both = 0;
  double either = 0;
  for (const auto& [member, lines] : members) {
    for (std::size_t at = 1; at < lines.size(); ++at) {
      const bool real = labels_of(labels, *lines[at - 1]).at(0) != labels_of(labels, *lines[at]).at(0);
      const bool found = lines[at - 1]->session != lines[at]->session;
      both += real && found ? 1 : 0;
      either += real || found ? 1 : 0;
    }
  }
  return 2 * both / (both + either);
}

// B-cubed (Bagga and Baldwin 1998).
Json mission_measures(const Table& labels, const std::vector<Placed>& lines, std::string Placed::* group) {
  std::map<std::string, double> found;
  std::map<std::string, double> real;
  std::map<std::pair<std::string, std::string>, double> both;
  for (const Placed& line : lines) {
    const std::string label = line.search->member + '\t' + labels_of(labels, line).at(1);
    ++found[line.*group];
    ++real[label];
    ++both[{line.*group, label}];
  }
  double precision = 0;
  double recall = 0;
  for (const auto& [pair, count] : both) {
    precision += count * count / found[pair.first] / static_cast<double>(lines.size());
    recall += count * count / real[pair.second] / static_cast<double>(lines.size());
  }
  return {{"precision", rounded(precision)},
          {"recall", rounded(recall)},
          {"f1", rounded(2 * precision * recall / (precision + recall))}};
}

}  // namespace

Json session_quality(const std::filesystem::path& folder, const Weights& weights,
                     const std::filesystem::path& out) {
  const std::vector<LoggedSearch> searches = read_searches(folder / "searches.jsonl");
  std::vector<Placed> lines(searches.size());
  std::map<std::string, std::vector<Placed*>> members;
  for (std::size_t at = 0; at < searches.size(); ++at) {
    lines[at].search = &searches[at];
    members[searches[at].member].push_back(&lines[at]);
  }
  for (const auto& [member, theirs] : members) place_member(theirs, weights);
  std::ofstream file = create_file(out);
  std::set<std::string> sessions;
  std::set<std::string> missions;
  for (const Placed& line : lines) {
    file << line.search->id << '\t' << line.session << '\t' << line.mission << '\n';
    sessions.insert(line.session);
    missions.insert(line.mission);
  }
  file.close();

  Json figures{{"searches", searches.size()}, {"sessions", sessions.size()}, {"missions", missions.size()}};
  const Table labels = read_table(folder / "labels.tsv");
  if (labels.empty()) return figures;
  figures["boundary_f1"] = rounded(boundary_f1(labels, members));
  if (labels.begin()->second.size() < 2) return figures;
  figures["mission_b_cubed"] = mission_measures(labels, lines, &Placed::mission);
  figures["sessions_as_missions"] = mission_measures(labels, lines, &Placed::session);
  return figures;
}

}  // namespace waymark::lab
