#include "ranking/rerank.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "ranking/ballot.hpp"
#include "ranking/query_matcher.hpp"

namespace waymark {
namespace {

// One firm mark from a colleague with no history outweighs nine places.
constexpr double kGain = 4;
constexpr double kRankDecay = 0.3;
constexpr double kPriorVoice = 0.5;
constexpr double kSlightest = 0.04;

// A mark loses half of this share of its strength in kHalfFadedDays.
constexpr double kFadingShare = 0.4;
constexpr double kHalfFadedDays = 180;

// A page that the engine did not give needs a query much like this one, good evidence, and more than one
// click.
constexpr double kAddedSimilarity = 0.7;
constexpr double kAddedEvidence = 0.25;
constexpr double kAddedLoneVote = 0.5;
constexpr double kAddedRank = 30;

constexpr std::size_t kWitnesses = 2;

class Jury {
 public:
  Jury(const MarkIndex& index, std::span<const double> weights, const RerankRequest& request)
      : index_(index), weights_(weights), matcher_(index, request.terms), today_(day_number(request.today)) {}

  const QueryMatcher& matcher() const { return matcher_; }

  // Hears the marks on a page. The other functions speak of the page last heard.
  double hear(PageKey page) {
    votes_ = ballot_.count(index_.marks_on(page), [&](const IndexedMark& mark) { return strength(mark); });
    double said = 0;
    double voices = kPriorVoice;
    for (const Vote& vote : votes_) {
      said += voice(vote) * vote.value;
      voices += voice(vote);
    }
    return std::abs(said / voices) < kSlightest ? 0 : said / voices;
  }

  bool more_than_one_click() const {
    return std::ranges::count_if(votes_, [](const Vote& vote) { return vote.value > 0; }) > 1 ||
           std::ranges::any_of(votes_, [](const Vote& vote) { return vote.value >= kAddedLoneVote; });
  }

  void call_witnesses(RankedPage& page) const {
    std::vector<const Vote*> agreeing;
    for (const Vote& vote : votes_) {
      if (vote.value * page.evidence > 0) agreeing.push_back(&vote);
    }
    page.voters = agreeing.size();
    const auto end = agreeing.begin() + std::min(std::ssize(agreeing), std::ptrdiff_t{kWitnesses});
    std::ranges::partial_sort(agreeing, end, std::greater(),
                              [&](const Vote* vote) { return voice(*vote) * std::abs(vote->value); });
    std::for_each(agreeing.begin(), end, [&](const Vote* vote) {
      page.witnesses.push_back({vote->author, (page.evidence > 0 ? vote->best : vote->worst)->row});
    });
  }

 private:
  double weight_of(AuthorId author) const {
    const auto index = static_cast<std::size_t>(author);
    return index < weights_.size() ? weights_[index] : 0;
  }

  double voice(const Vote& vote) const { return weight_of(vote.author) * vote.strength; }

  double strength(const IndexedMark& mark) {
    // A page's marks tend to come in runs for the same query.
    if (mark.query != last_query_) {
      last_query_ = mark.query;
      last_match_ = matcher_.match(mark.query);
    }
    if (last_match_ == 0 || mark.expires < today_ || weight_of(mark.author) == 0) return 0;
    // A day in the future is no fresher than today.
    const double age = std::max(0.0, static_cast<double>(today_) - mark.day);
    return last_match_ * (1 - kFadingShare * age / (age + kHalfFadedDays));
  }

  const MarkIndex& index_;
  std::span<const double> weights_;
  QueryMatcher matcher_;
  std::uint32_t today_;
  Ballot ballot_;
  std::span<const Vote> votes_;
  std::optional<QueryId> last_query_;
  double last_match_ = 0;
};

double score(double evidence, double rank) { return kGain * evidence - kRankDecay * std::log(rank); }

std::vector<RankedPage> missing_pages(const MarkIndex& index, const RerankRequest& request, Jury& jury) {
  absl::flat_hash_set<PageKey> heard;
  for (const std::optional<PageKey>& page : request.pages) {
    if (page) heard.insert(*page);
  }
  std::vector<std::pair<double, PageKey>> worthy;
  for (const QueryId query : jury.matcher().queries_within(kAddedSimilarity)) {
    for (const PageKey page : index.pages_for(query)) {
      if (!heard.insert(page).second) continue;
      const double evidence = jury.hear(page);
      if (evidence >= kAddedEvidence && jury.more_than_one_click()) worthy.emplace_back(evidence, page);
    }
  }
  std::ranges::sort(worthy, std::greater());
  worthy.resize(std::min(worthy.size(), kMaxAdded));
  std::vector<RankedPage> added;
  for (const auto& [evidence, page] : worthy) {
    added.push_back({.score = score(evidence, kAddedRank), .evidence = jury.hear(page)});
    jury.call_witnesses(added.back());
  }
  return added;
}

}  // namespace

std::vector<RankedPage> rerank(const MarkIndex& index, std::span<const double> weights,
                               const RerankRequest& request) {
  Jury jury(index, weights, request);
  std::vector<RankedPage> ranked;
  for (const std::optional<PageKey>& page : request.pages) {
    RankedPage result{.given = ranked.size(), .evidence = page ? jury.hear(*page) : 0};
    result.score = score(result.evidence, static_cast<double>(ranked.size() + 1));
    if (result.evidence != 0) jury.call_witnesses(result);
    ranked.push_back(std::move(result));
  }
  std::ranges::move(missing_pages(index, request, jury), std::back_inserter(ranked));
  std::ranges::stable_sort(ranked, std::greater(), &RankedPage::score);
  return ranked;
}

}  // namespace waymark
