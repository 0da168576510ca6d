#include "trust/web.hpp"

#include <algorithm>
#include <cmath>

namespace waymark {
namespace {

constexpr double kBeliefSteps = 8;
constexpr double kFreeCopies = 1;
constexpr double kFewMarks = 100;
constexpr double kMarksForInviter = 20;  // With this many of one's own, half of the inviter's start is gone.
// How many siblings it takes for their record to count as much as a newcomer's trust.
constexpr double kSiblingsToTell = 2;

double at(const Witnesses& witnesses, AuthorId author) {
  const auto index = static_cast<std::size_t>(author);
  return index < witnesses.size() ? witnesses[index] : 0;
}

Opinion opinion_of(const Standing& of, const TrustWeights& weights, double chances) {
  return opinion_from(of.in_all.agreed / chances + of.vouched,
                      weights.disagreement * of.in_all.disagreed / chances, weights.prior_observations);
}

// In steps, so that most new marks leave it as it was; 0 for one who does not pass the filter.
double belief_as_witness(const Standing& of, const TrustWeights& weights, double usual_marks) {
  // One who marks ten times as much has ten times the chances to agree by luck.
  const Opinion opinion = opinion_of(of, weights, std::max(1.0, static_cast<double>(of.marks) / usual_marks));
  if (opinion.belief < weights.belief_filter || opinion.belief <= opinion.disbelief) return 0;
  return std::ceil(std::pow(opinion.belief - opinion.disbelief, 2) * kBeliefSteps) / kBeliefSteps;
}

// Of those who have any; at least kFewMarks.
double median_marks(const MarkIndex& index, std::span<const Colleague> colleagues) {
  std::vector<std::size_t> counts{0};
  for (const Colleague& colleague : colleagues) {
    if (index.marks_by(colleague.author) != 0) counts.push_back(index.marks_by(colleague.author));
  }
  const auto middle = counts.begin() + std::ssize(counts) / 2;
  std::ranges::nth_element(counts, middle);
  return std::max(kFewMarks, static_cast<double>(*middle));
}

// Nobody starts higher than their inviter stands, or than the inviter's other guests do, so a liar gains
// nothing by a new name. But having come in the same way as oneself counts against nobody.
void set_priors(std::span<Colleague> colleagues, double newcomer) {
  struct Family {
    double belief = 0;
    double certainty = 0;
  };
  std::vector<Family> families(colleagues.size());
  for (const Colleague& colleague : colleagues) {
    if (!colleague.inviter) continue;
    families[*colleague.inviter].belief += colleague.standing.opinion.belief;
    families[*colleague.inviter].certainty += 1 - colleague.standing.opinion.uncertainty;
  }
  const std::vector<bool> line = own_line(colleagues);
  for (Colleague& colleague : colleagues) {
    Standing& of = colleague.standing;
    of.prior = newcomer;
    if (colleague.inviter && !line[*colleague.inviter]) {
      const Family& family = families[*colleague.inviter];
      const double siblings = (family.belief - of.opinion.belief + kSiblingsToTell * newcomer) /
                              (family.certainty - (1 - of.opinion.uncertainty) + kSiblingsToTell);
      of.prior = std::min({newcomer, colleagues[*colleague.inviter].standing.trust, siblings});
    }
    of.trust = colleague.me ? 1 : of.opinion.expectation(of.prior);
  }
}

}  // namespace

void TrustWeb::hear(Hop& hop, const Witnesses& witnesses, PageKey page, std::span<const IndexedMark> marks,
                    int sign) {
  if (marks.size() < 2 || !weights_) return;
  const auto published = published_.find(page);
  testimony_.hear({*weights_, branches_, witnesses, today_}, marks,
                  published == published_.end() ? kUnpublished : published->second, sign, hop.accounts);
}

void TrustWeb::release(const MarkIndex& index, PageKey page) {
  if (from_scratch_ || !released_.insert(page).second) return;
  for (Hop& hop : hops_) hear(hop, hop.witnesses, page, index.marks_on(page), -1);
}

void TrustWeb::publish(const MarkIndex& index, PageKey page, Moment when) {
  release(index, page);
  Moment& first = published_.try_emplace(page, when).first->second;
  first = std::min(first, when);
}

void TrustWeb::catch_up(const MarkIndex& index, Hop& hop, Witnesses witnesses) {
  if (from_scratch_ || witnesses != hop.witnesses) {
    const auto has_moved = [&](const IndexedMark& mark) {
      return at(witnesses, mark.author) != at(hop.witnesses, mark.author);
    };
    index.each_page([&](PageKey page, std::span<const IndexedMark> marks) {
      if (marks.size() < 2) return;
      if (!from_scratch_) {
        if (std::ranges::none_of(marks, has_moved) || released_.contains(page)) return;
        hear(hop, hop.witnesses, page, marks, -1);
      }
      hear(hop, witnesses, page, marks, 1);
    });
  }
  hop.witnesses = std::move(witnesses);
  for (const PageKey page : released_) hear(hop, hop.witnesses, page, index.marks_on(page), 1);
}

void TrustWeb::judge(Colleague& colleague, std::size_t hop) const {
  const TrustWeights& weights = weights_.value_or(TrustWeights());
  const std::vector<Account>& accounts = hops_.at(hop).accounts;
  const auto author = static_cast<std::size_t>(colleague.author);
  const Account account = author < accounts.size() ? accounts[author] : Account();
  const double original = static_cast<double>(account.original) / Account::kUnit;
  const double following = static_cast<double>(account.following) / Account::kUnit;
  const double counted = std::min(following, kFreeCopies + weights.copies * original);
  Standing& of = colleague.standing;
  of.in_all = {original + counted, static_cast<double>(account.disagreed) / Account::kUnit};
  of.copied = following - counted;
  if (hop == 0) of.with_me = of.in_all;
  of.opinion = opinion_of(of, weights, 1);
}

void TrustWeb::update(const MarkIndex& index, std::span<Colleague> colleagues, const TrustWeights& weights,
                      Day today) {
  Branches branches(colleagues);
  from_scratch_ |= weights_ != weights || today_ != today || !branches.extends(branches_);
  if (from_scratch_) {
    hops_ = {};
    released_.clear();
  }
  weights_ = weights;
  today_ = today;
  branches_ = std::move(branches);

  // One's inviter stands in for the history that one does not have yet.
  const double newness =
      kMarksForInviter / (kMarksForInviter + static_cast<double>(index.marks_by(AuthorId::self)));
  for (Colleague& colleague : colleagues) {
    colleague.standing.hops = 0;
    colleague.standing.marks = index.marks_by(colleague.author);
    colleague.standing.vouched = colleague.vouched ? weights.inviter * newness : 0;
  }
  const double usual_marks = median_marks(index, colleagues);
  Witnesses witnesses;
  for (std::size_t hop = 0; hop < kHops && static_cast<double>(hop) < weights.hops; ++hop) {
    catch_up(index, hops_.at(hop), witnesses);
    for (Colleague& colleague : colleagues) {
      Standing& of = colleague.standing;
      // The witnesses of this hop may owe their standing to one of two hops before.
      if (of.hops != 0 && std::cmp_less(of.hops, hop)) continue;
      judge(colleague, hop);
      const double belief = colleague.me ? weights.own_outcome : belief_as_witness(of, weights, usual_marks);
      if (belief > 0 && of.hops == 0 && !colleague.me) of.hops = static_cast<int>(hop) + 1;
      const auto author = static_cast<std::size_t>(colleague.author);
      witnesses.resize(std::max(witnesses.size(), author + 1));
      witnesses[author] = belief;
    }
  }
  from_scratch_ = false;
  released_.clear();
  set_priors(colleagues, weights.newcomer);
}

}  // namespace waymark
