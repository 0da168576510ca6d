#include "trust/performance.hpp"

#include <algorithm>
#include <cmath>

#include "ranking/ballot.hpp"

namespace waymark {
namespace {

// The summed voice at which other members' word on a page counts half as much as one's own outcome.
constexpr double kHalfHearsay = 0.5;

// Of a query's five signs of difficulty, marks show only how many of the pages that were opened for it
// failed.
class Difficulties {
 public:
  Difficulties(const MarkIndex& index, const Voices& voices) : index_(index), voices_(voices) {}

  double of(QueryRef query) {
    known_.resize(std::max<std::size_t>(known_.size(), query.id + 1));
    if (known_[query.id] != 0) return known_[query.id];
    double failed = 0;
    double served = 0;
    for (const MarkBrief& mark : index_.marks_for(query))
      (mark.weight < 0 ? failed : served) += voices_.of(mark.author).whole();
    return known_[query.id] =
               static_cast<float>((failed + kHalfHearsay) / (failed + served + 2 * kHalfHearsay));
  }

 private:
  const MarkIndex& index_;
  const Voices& voices_;
  std::vector<float> known_;
};

Opinion by_own_outcome(const Vote& mine) {
  return mine.value > 0 ? Opinion{mine.best->signpost ? kOneHopAway : 1, 0, 0} : Opinion{0, 1, 0};
}

void rank_pool(std::span<Colleague> pool, std::span<const Outcomes> outcomes, double most) {
  std::vector<Standing*> standings;
  std::vector<double> scores;
  for (Colleague& colleague : pool) {
    if (colleague.me) continue;
    const auto author = static_cast<std::size_t>(colleague.author);
    Standing& of = *standings.emplace_back(&colleague.standing);
    of.past_performance = past_performance(author < outcomes.size() ? outcomes[author] : Outcomes());
    of.score = scores.emplace_back(expertise_score(searcher_from(of.past_performance, colleague.levels)));
  }
  const std::vector<double> ranks = normalized_ranks(scores);
  for (std::size_t index = 0; index < standings.size(); ++index)
    standings[index]->factor = std::pow(most, 2 * ranks[index] - 1);
}

}  // namespace

std::vector<Outcomes> infer_outcomes(const MarkIndex& index, const Voices& voices) {
  std::vector<Outcomes> outcomes;
  Difficulties difficulties(index, voices);
  Ballot ballot;
  Allowance allowance;
  std::vector<Claim> claims;
  index.each_page([&](PageKey /*page*/, std::span<const IndexedMark> marks) {
    if (marks.size() < 2) return;
    const std::span<const Vote> votes = ballot.count(marks, [](const IndexedMark& /*any*/) { return 1.0; });
    claims.clear();
    for (const Vote& vote : votes) claims.push_back({vote.author, firmness(vote)});
    voices.weigh(claims, allowance);
    double in_favour = 0;
    double against = 0;
    for (std::size_t at = 0; at < votes.size(); ++at)
      (votes[at].value > 0 ? in_favour : against) += claims[at].weight;
    const auto mine = std::ranges::find(votes, AuthorId::self, &Vote::author);

    for (std::size_t at = 0; at < votes.size(); ++at) {
      const Vote& vote = votes[at];
      if (vote.author == AuthorId::self || vote.value <= 0) continue;
      const Opinion served = mine != votes.end() ? by_own_outcome(*mine)
                                                 : opinion_from(std::max(0.0, in_favour - claims[at].weight),
                                                                against, kHalfHearsay);
      const auto author = static_cast<std::size_t>(vote.author);
      outcomes.resize(std::max(outcomes.size(), author + 1));
      outcomes[author].add(served.belief, served.disbelief, difficulties.of(vote.best->query));
    }
  });
  return outcomes;
}

void rank_by_expertise(std::span<Colleague> colleagues, std::span<const Outcomes> outcomes, double most) {
  for (auto first = colleagues.begin(); first != colleagues.end();) {
    const auto last =
        std::find_if(first, colleagues.end(), [&](const Colleague& c) { return c.pool != first->pool; });
    rank_pool({first, last}, outcomes, most);
    first = last;
  }
}

}  // namespace waymark
