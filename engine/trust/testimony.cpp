#include "trust/testimony.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace waymark {
namespace {

// The witnesses' evidence at which one is half certain of a page.
constexpr double kIgnorance = 0.5;
// Liars agree with each other readily, so agreement counts only where hardly any witness dissents.
constexpr double kDissent = 3;

double belief_in(const Hearing& hearing, AuthorId author) {
  const auto index = static_cast<std::size_t>(author);
  if (author == AuthorId::self) return hearing.weights.own_outcome;
  return index < hearing.witnesses.size() ? hearing.witnesses[index] : 0;
}

// The witnesses who say the same of a page.
class Side {
 public:
  void add(double weight, std::uint32_t words, Moment since) {
    weight_ += weight;
    words_twice_ |= words_ & words;
    words_ |= words;
    second_ = std::min(second_, std::max(earliest_, since));
    earliest_ = std::min(earliest_, since);
  }

  // A page may serve one query and fail another, so they speak only to a query with half its words among
  // theirs. `own` is the asker's part in this side, which is left out.
  double weight_for(std::uint32_t words, double own) const {
    const std::uint32_t others = own > 0 ? words_twice_ : words_;
    return 2 * std::popcount(words & others) >= std::popcount(words) ? std::max(0.0, weight_ - own) : 0;
  }

  bool knew_by(Moment when, double own) const {
    return (own > 0 && earliest_ == when ? second_ : earliest_) <= when;
  }

 private:
  double weight_ = 0;
  std::uint32_t words_ = 0;  // Sketches of their queries.
  std::uint32_t words_twice_ = 0;
  Moment earliest_ = kUnpublished;
  Moment second_ = kUnpublished;
};

}  // namespace

void Testimony::hear(const Hearing& hearing, std::span<const IndexedMark> marks, Moment published, int sign,
                     std::vector<Account>& accounts) {
  if (marks.size() < 2 || std::ranges::none_of(marks, [&](const IndexedMark& mark) {
        return belief_in(hearing, mark.author) > 0;
      }))
    return;
  const std::span<const Vote> votes = ballot_.count(marks, [](const IndexedMark& /*any*/) { return 1.0; });
  claims_.clear();
  for (const Vote& vote : votes)
    claims_.push_back({vote.author, belief_in(hearing, vote.author) * firmness(vote)});
  allowance_.share(hearing.branches, hearing.weights.allowance, claims_);

  std::array<Side, 2> sides;
  const auto side_of = [](const Vote& vote) -> std::size_t { return vote.value > 0 ? 1 : 0; };
  for (std::size_t index = 0; index < votes.size(); ++index) {
    const Vote& vote = votes[index];
    if (claims_[index].weight == 0) continue;
    const IndexedMark& mark = vote.witness();
    sides.at(side_of(vote))
        .add(claims_[index].weight, vote.words,
             vote.author == AuthorId::self ? published : moment(mark.seen, mark.row));
  }

  for (std::size_t index = 0; index < votes.size(); ++index) {
    const Vote& vote = votes[index];
    if (vote.author == AuthorId::self || vote.value == 0) continue;
    const IndexedMark& mark = vote.witness();
    const Side& alike = sides.at(side_of(vote));
    const Opinion right =
        opinion_from(alike.weight_for(mark.query.sketch, claims_[index].weight),
                     sides.at(1 - side_of(vote)).weight_for(mark.query.sketch, 0) * kDissent, kIgnorance);
    const double age = std::max(0.0, static_cast<double>(day_number(hearing.today)) - mark.seen);
    double said =
        (right.belief - right.disbelief) * firmness(vote) * std::exp2(-age / hearing.weights.half_life_days);
    // Most pages fail most queries, so it takes no insight to say so.
    if (said > 0 && vote.value < 0) said *= hearing.weights.rejection;

    const auto author = static_cast<std::size_t>(vote.author);
    accounts.resize(std::max(accounts.size(), author + 1));
    Account& account = accounts[author];
    std::int64_t& agreed = alike.knew_by(moment(mark.seen, mark.row), claims_[index].weight)
                               ? account.following
                               : account.original;
    (said > 0 ? agreed : account.disagreed) += sign * std::llround(std::abs(said) * Account::kUnit);
  }
}

}  // namespace waymark
