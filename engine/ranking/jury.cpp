#include "ranking/jury.hpp"

#include <algorithm>

namespace waymark {
namespace {

constexpr double kFadingShare = 0.4;

// The other members' support for a page, or opposition, at which one is half certain of it.
constexpr double kIgnorance = 0.3;

// A page that has served more queries than this serves many needs, which it does not make one.
constexpr std::size_t kLargestCluster = 32;

constexpr double kFirmVote = 0.6;

// Weak votes in favour count for far less, so that one page that was read outweighs dozens that were merely
// opened.
double say(double vote) { return vote > 0 ? vote * vote * std::min(1.0, vote / kFirmVote) : vote; }

}  // namespace

void Finding::add_up() {
  support = opposition = 0;
  for (const Witness& witness : witnesses)
    (witness.weight > 0 ? support : opposition) += std::abs(witness.weight);
}

void Jury::prepare(PageKey page) const {
  for (const IndexedMark& mark : index_.marks_on(page)) {
    if (need_.typed().may_match(mark.query)) __builtin_prefetch(&index_.terms_of(mark.query));
  }
}

double Jury::strength(const IndexedMark& mark) {
  const double match = need_.match(mark.query);
  if (match == 0 || mark.expires < today_ || voices_.of(mark.author).whole() == 0) return 0;
  // A day in the future is no fresher than today.
  const double age = std::max(0.0, static_cast<double>(today_) - mark.day);
  return match * (1 - kFadingShare * age / (age + weights_.half_faded_days));
}

Finding Jury::hear(PageKey page) {
  Finding finding{.page = page};
  std::int64_t voted_row = 0;
  const std::span<const Vote> votes = ballot_.count(index_.marks_on(page), [&](const IndexedMark& mark) {
    const double of_mark = strength(mark);
    if (mark.author == AuthorId::self && std::abs(mark.weight) == kFullWeight &&
        need_.match(mark.query) == 1) {
      finding.own_vote = mark.weight / kFullWeight;
      voted_row = mark.row;
    }
    return of_mark;
  });
  claims_.clear();
  for (const Vote& vote : votes) claims_.push_back({vote.author, vote.strength});
  voices_.weigh(claims_, allowance_);
  finding.witnesses.reserve(votes.size());
  for (std::size_t index = 0; index < votes.size(); ++index) {
    const Vote& vote = votes[index];
    if (vote.author == AuthorId::self && finding.own_vote != 0) {
      finding.witnesses.push_back({vote.author, voted_row, static_cast<double>(finding.own_vote)});
      continue;
    }
    if (vote.value == 0) continue;
    finding.witnesses.push_back({vote.author, vote.witness().row, claims_[index].weight * say(vote.value)});
    if (vote.value > 0) finding.closeness = std::max(finding.closeness, need_.match(vote.best->query));
  }
  finding.add_up();
  return finding;
}

bool Jury::relate_queries(const Finding& served) {
  absl::InlinedVector<QueryRef, kLargestCluster> queries;
  for (const IndexedMark& mark : index_.marks_on(served.page)) {
    if (mark.weight < kServedWeight || voices_.of(mark.author).whole() == 0 ||
        std::ranges::count(queries, mark.query) != 0)
      continue;
    if (queries.size() == kLargestCluster) return false;
    queries.push_back(mark.query);
  }
  bool grown = false;
  for (const QueryRef query : queries) grown |= need_.relate(query, served.closeness);
  return grown;
}

void Jury::apply_content_trust(std::span<Finding> findings) const {
  const auto borne_out = [](const Finding& finding, const Witness& witness) {
    const double own = std::abs(witness.weight);
    const Opinion right =
        witness.weight > 0
            ? opinion_from(std::max(0.0, finding.support - own), finding.opposition, kIgnorance)
            : opinion_from(0, std::max(0.0, finding.support - finding.opposition + own), kIgnorance);
    return right.belief - right.disbelief;
  };
  absl::flat_hash_map<AuthorId, double> records;
  for (const Finding& finding : findings) {
    for (const Witness& witness : finding.witnesses) records[witness.author] += borne_out(finding, witness);
  }
  for (Finding& finding : findings) {
    for (Witness& witness : finding.witnesses) {
      if (witness.author == AuthorId::self) continue;
      const double elsewhere = records[witness.author] - borne_out(finding, witness);
      witness.weight *= 1 + weights_.content_trust * std::clamp(elsewhere, -1.0, 0.0);
    }
    finding.add_up();
  }
}

}  // namespace waymark
