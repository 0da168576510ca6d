#include "activity/missions.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "activity/boundary.hpp"
#include "activity/evidence.hpp"

namespace waymark {
namespace {

// Of two queries' trigrams, the share that both have. Chosen on the missions of Hagen et al. (2013).
constexpr double kSameMission = 0.33;
constexpr double kSamePage = 0.5;  // What a page that served both sessions is worth.
constexpr std::size_t kQueriesCompared = 16;

// Finds the earlier queries and pages that a session shares, without comparing it with each.
class Memory {
 public:
  // The likest of the sessions from `first` on.
  std::optional<std::size_t> likest(std::span<const Wording> wordings, std::span<const PageKey> pages,
                                    std::size_t first) const {
    std::pair<double, std::size_t> best;
    for (const Wording& wording : wordings) {
      absl::flat_hash_map<std::size_t, int> shared;
      for (const std::uint32_t trigram : wording.trigrams) {
        const auto found = queries_with_.find(trigram);
        if (found == queries_with_.end()) continue;
        for (auto query = found->second.rbegin();
             query != found->second.rend() && queries_[*query].session >= first; ++query)
          ++shared[*query];
      }
      for (const auto& [query, count] : shared) {
        const auto either = static_cast<double>(wording.trigrams.size() + queries_[query].trigrams) - count;
        best = std::max(best, {count / either, queries_[query].session});
      }
    }
    for (const PageKey page : pages) {
      if (const auto found = served_.find(page); found != served_.end() && found->second >= first)
        best = std::max(best, {kSamePage, found->second});
    }
    return best.first >= kSameMission ? std::optional(best.second) : std::nullopt;
  }

  void add(std::span<const Wording> wordings, std::span<const PageKey> pages, std::size_t session) {
    for (const Wording& wording : wordings) {
      for (const std::uint32_t trigram : wording.trigrams) queries_with_[trigram].push_back(queries_.size());
      queries_.push_back({session, wording.trigrams.size()});
    }
    for (const PageKey page : pages) served_[page] = session;
  }

 private:
  struct Query {
    std::size_t session = 0;
    std::size_t trigrams = 0;
  };

  std::vector<Query> queries_;
  absl::flat_hash_map<std::uint32_t, std::vector<std::size_t>> queries_with_;
  absl::flat_hash_map<PageKey, std::size_t> served_;
};

// The session that the user has said this one resumes: itself, for none. Empty if they have not said.
std::optional<std::size_t> said_to_resume(Database& db, std::span<const Session> sessions,
                                          std::size_t place) {
  const SearchRow& opener = sessions[place].front();
  const std::optional<double> seconds = db.value<double>(
      "SELECT amount FROM events WHERE visit = ? AND type = 'mission' ORDER BY time DESC, id DESC LIMIT 1",
      opener.id);
  if (!seconds) return std::nullopt;
  if (*seconds == 0) return place;
  const Instant time = opener.time - std::chrono::round<Millis>(std::chrono::duration<double>(*seconds));
  const auto earlier = sessions.first(place);
  const auto next =
      std::ranges::upper_bound(earlier, time, {}, [](const Session& one) { return one.front().time; });
  if (next == earlier.begin() || std::prev(next)->back().time < time) return std::nullopt;
  return std::prev(next) - earlier.begin();
}

}  // namespace

std::vector<std::size_t> group_missions(Database& db, std::span<const Session> sessions) {
  std::vector<std::size_t> missions;
  Memory memory;
  for (std::size_t place = 0; place < sessions.size(); ++place) {
    std::vector<Wording> wordings;
    std::vector<PageKey> pages;
    std::set<std::string_view> seen;
    for (const SearchRow& search : sessions[place]) {
      if (seen.size() < kQueriesCompared && seen.insert(search.query).second)
        wordings.emplace_back(search.query);
      db.each<PageKey>(
          "SELECT page FROM own_marks WHERE search = ? AND weight >= ?",
          [&](PageKey page) { pages.push_back(page); }, search.id, kServedWeight);
    }
    std::optional<std::size_t> resumed = said_to_resume(db, sessions, place);
    if (!resumed) resumed = memory.likest(wordings, pages, place - std::min(place, kMissionLookBack));
    missions.push_back(resumed && *resumed != place ? missions[*resumed] : place);
    memory.add(wordings, pages, place);
  }
  return missions;
}

}  // namespace waymark
