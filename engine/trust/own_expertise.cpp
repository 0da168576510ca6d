#include "trust/own_expertise.hpp"

#include <algorithm>

#include "activity/evidence.hpp"
#include "trust/habits.hpp"

namespace waymark {
namespace {

constexpr double Effort::* kSigns[] = {&Effort::success, &Effort::pages, &Effort::queries, &Effort::seconds,
                                       &Effort::links};
constexpr double kHardestFrom = 2.0 / 3;

void add_search(const Trail& trail, const EvidenceWeights& weights, Effort& effort) {
  const std::vector<Verdict> verdicts = judge(trail, weights);
  effort.queries += 1;
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    effort.pages += 1;
    effort.seconds += trail.readings[index].seconds.value_or(0);
    if (verdicts[index].weight < kServedWeight) continue;
    effort.success = 1;
    effort.links = trail.readings[index].hops;
  }
}

Effort mean_of(std::span<const Effort> efforts) {
  Effort mean;
  for (const Effort& effort : efforts) {
    for (const auto sign : kSigns) mean.*sign += effort.*sign / static_cast<double>(efforts.size());
  }
  return mean;
}

}  // namespace

std::vector<double> difficulties(std::span<const Effort> efforts) {
  std::vector<double> sums(efforts.size());
  for (const auto sign : kSigns) {
    std::vector<double> values(efforts.size());
    std::ranges::transform(efforts, values.begin(), sign);
    const std::vector<double> ranks = normalized_ranks(values);
    for (std::size_t index = 0; index < sums.size(); ++index)
      sums[index] +=
          (sign == &Effort::success ? 2 * (1 - ranks[index]) : ranks[index]) / (std::size(kSigns) + 1);
  }
  return sums;
}

OwnExpertise read_own_expertise(Database& db, const EvidenceWeights& weights) {
  OwnExpertise own;
  std::vector<Effort> efforts;
  Effort effort;
  for (const auto& [search] :
       db.rows<SearchId>("SELECT id FROM (SELECT id, time FROM shown_searches ORDER BY time "
                         "DESC, id DESC LIMIT ?) ORDER BY time, id",
                         kExpertiseSearches)) {
    const Trail trail = read_trail(db, search);
    if (trail.engine != kMadeUpEngine) {
      add_habits(trail, own.habits);
      add_search(trail, weights, effort);
    }
    if (!trail.ends_session) continue;
    ++own.sessions;
    if (effort.pages > 0) efforts.push_back(effort);
    effort = {};
  }
  const std::vector<double> difficulty = difficulties(efforts);
  const std::vector<double> ranks = normalized_ranks(difficulty);
  std::vector<Effort> hardest;
  for (std::size_t index = 0; index < efforts.size(); ++index) {
    own.outcomes.add(efforts[index].success, 1 - efforts[index].success, difficulty[index]);
    if (ranks[index] >= kHardestFrom) hardest.push_back(efforts[index]);
  }
  own.usual = mean_of(efforts);
  own.hardest = mean_of(hardest);
  return own;
}

}  // namespace waymark
