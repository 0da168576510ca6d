#include "trust/standing.hpp"

#include <algorithm>
#include <cmath>

#include "ranking/ballot.hpp"
#include "ranking/query_matcher.hpp"
#include "trust/expertise.hpp"

namespace waymark {
namespace {

// Trust is the expectation of a subjective-logic opinion, whose prior weighs as much as several
// observations: two honest people often differ on one page.
constexpr double kNewcomerTrust = 0.5;
constexpr double kPriorObservations = 4;
constexpr double kDisagreementCost = 1.5;

// At this trust a member falls silent, since many faint voices would add up to a loud one.
constexpr double kDistrusted = 0.3;

// A page's latest own marks are compared with the pool's, which bounds the work on one that is visited daily.
constexpr std::size_t kOwnQueriesPerPage = 8;

// The summed trust at which other members' word on a page counts half as much as one's own outcome.
constexpr double kHalfHearsay = 0.5;

struct Account {
  Standing* standing = nullptr;
  Outcomes outcomes;
};

class Accounts {
 public:
  explicit Accounts(std::span<Colleague> colleagues) {
    for (Colleague& colleague : colleagues) {
      if (!colleague.author || colleague.me) continue;
      const auto index = static_cast<std::size_t>(*colleague.author);
      accounts_.resize(std::max(accounts_.size(), index + 1));
      accounts_[index].standing = &colleague.standing;
    }
  }

  // Null for oneself.
  Account* find(AuthorId author) {
    const auto index = static_cast<std::size_t>(author);
    return index < accounts_.size() && accounts_[index].standing != nullptr ? &accounts_[index] : nullptr;
  }

 private:
  std::vector<Account> accounts_;
};

// From 0 to 1: a mark as firm as a success counts in full.
double firmness(double value) { return std::min(1.0, std::abs(value) * kFullWeight / kServedWeight); }

// A correct rejection is agreement too.
void record_agreement(Account* account, const Vote& vote, double outcome, double certainty) {
  if (account == nullptr) return;
  (vote.value * outcome > 0 ? account->standing->agreed : account->standing->disagreed) +=
      certainty * vote.strength * firmness(vote.value);
}

// A page may serve one query and fail another, so only marks for queries like one's own are compared.
void compare_with_own(const MarkIndex& index, std::span<const IndexedMark> marks, Ballot& ballot,
                      Accounts& accounts) {
  std::vector<QueryMatcher> own;
  for (auto mark = marks.rbegin(); mark != marks.rend() && own.size() < kOwnQueriesPerPage; ++mark) {
    if (mark->author == AuthorId::self) own.emplace_back(index, index.terms_of(mark->query));
  }
  if (own.empty()) return;
  const std::span<const Vote> votes = ballot.count(marks, [&](const IndexedMark& mark) {
    double match = 0;
    for (const QueryMatcher& matcher : own) match = std::max(match, matcher.match(mark.query));
    return match;
  });
  const auto mine = std::ranges::find(votes, AuthorId::self, &Vote::author);
  if (mine == votes.end()) return;
  for (const Vote& vote : votes) {
    record_agreement(accounts.find(vote.author), vote, mine->value, firmness(mine->value));
  }
}

// Where one has no outcome of one's own, the members who have earned trust stand in, at a discount. Trust
// that was merely given to a newcomer vouches for nobody, so numbers alone gain nothing.
void compare_with_trusted(std::span<const Vote> votes, Accounts& accounts) {
  if (std::ranges::find(votes, AuthorId::self, &Vote::author) != votes.end()) return;
  const auto word = [&](const Vote& vote) {
    const Account* account = accounts.find(vote.author);
    const double earned =
        account == nullptr ? 0 : (account->standing->trust - kNewcomerTrust) / (1 - kNewcomerTrust);
    return std::copysign(std::max(0.0, earned) * firmness(vote.value), vote.value);
  };
  double said = 0;
  double voices = kHalfHearsay;
  for (const Vote& vote : votes) {
    said += word(vote);
    voices += std::abs(word(vote));
  }
  for (const Vote& vote : votes) {
    const double others = (said - word(vote)) / (voices - std::abs(word(vote)));
    record_agreement(accounts.find(vote.author), vote, others, std::abs(others));
  }
}

void compute_trust(std::span<Colleague> colleagues) {
  std::vector<bool> invited_me(colleagues.size());
  for (const Colleague& colleague : colleagues) {
    for (auto at = colleague.inviter; colleague.me && at; at = colleagues[*at].inviter)
      invited_me[*at] = true;
  }
  for (Colleague& colleague : colleagues) {
    Standing& of = colleague.standing;
    // Nobody starts higher than their inviter stands, so a liar gains nothing by a new name. But having come
    // in the same way as oneself counts against nobody.
    const bool inherits = colleague.inviter && !invited_me[*colleague.inviter];
    of.prior = std::min(kNewcomerTrust, inherits ? colleagues[*colleague.inviter].standing.trust : 1);
    of.trust = colleague.me ? 1
                            : (of.agreed + kPriorObservations * of.prior) /
                                  (of.agreed + kDisagreementCost * of.disagreed + kPriorObservations);
  }
}

// A member succeeded where a page that they say served is borne out by one's own outcome or, failing that, by
// the other members in proportion to the trust in them.
void judge_claims(std::span<const Vote> votes, Accounts& accounts) {
  const auto trust_in = [&](const Vote& vote) {
    const Account* account = accounts.find(vote.author);
    return account == nullptr ? 0 : credibility(account->standing->trust);
  };
  double in_favour = 0;
  double against = 0;
  for (const Vote& vote : votes)
    (vote.value > 0 ? in_favour : against) += trust_in(vote) * firmness(vote.value);
  const auto mine = std::ranges::find(votes, AuthorId::self, &Vote::author);

  for (const Vote& vote : votes) {
    Account* account = accounts.find(vote.author);
    if (account == nullptr || vote.value <= 0) continue;
    if (mine == votes.end()) {
      const double others = std::max(0.0, in_favour - trust_in(vote) * firmness(vote.value));
      account->outcomes.successes += others / (others + against + kHalfHearsay);
      account->outcomes.failures += against / (others + against + kHalfHearsay);
    } else if (mine->value > 0) {
      account->outcomes.successes += mine->best->signpost ? kOneHopAway : 1;
    } else {
      account->outcomes.failures += 1;
    }
  }
}

void compute_expertise(std::span<Colleague> pool, Accounts& accounts) {
  std::vector<Standing*> standings;
  std::vector<Searcher> searchers;
  for (Colleague& colleague : pool) {
    if (colleague.me) continue;
    const Account* account = colleague.author ? accounts.find(*colleague.author) : nullptr;
    colleague.standing.past_performance =
        past_performance(account == nullptr ? Outcomes() : account->outcomes);
    standings.push_back(&colleague.standing);
    searchers.push_back({colleague.standing.past_performance, level_value(colleague.levels.experience),
                         level_value(colleague.levels.competence)});
  }
  std::vector<double> scores(searchers.size());
  std::ranges::transform(searchers, scores.begin(), expertise_score);
  const std::vector<double> ranks = normalized_ranks(scores);
  for (std::size_t index = 0; index < standings.size(); ++index) {
    standings[index]->score = scores[index];
    standings[index]->factor = std::exp2(2 * ranks[index] - 1);
  }
}

}  // namespace

double credibility(double trust) {
  return std::clamp(kNewcomerTrust * (trust - kDistrusted) / (kNewcomerTrust - kDistrusted), 0.0, trust);
}

void assess(const MarkIndex& index, std::span<Colleague> colleagues) {
  Accounts accounts(colleagues);
  Ballot ballot;
  std::vector<std::span<const IndexedMark>> shared_pages;
  index.each_page([&](std::span<const IndexedMark> marks) {
    if (marks.size() > 1) shared_pages.push_back(marks);
  });
  for (const auto marks : shared_pages) compare_with_own(index, marks, ballot, accounts);
  compute_trust(colleagues);
  const auto all_votes = [&](std::span<const IndexedMark> marks) {
    return ballot.count(marks, [](const IndexedMark& /*any*/) { return 1.0; });
  };
  for (const auto marks : shared_pages) compare_with_trusted(all_votes(marks), accounts);
  compute_trust(colleagues);
  for (const auto marks : shared_pages) judge_claims(all_votes(marks), accounts);
  for (auto first = colleagues.begin(); first != colleagues.end();) {
    const auto last =
        std::find_if(first, colleagues.end(), [&](const Colleague& c) { return c.pool != first->pool; });
    compute_expertise({first, last}, accounts);
    first = last;
  }
}

}  // namespace waymark
