#include "ranking/rerank.hpp"

#include <algorithm>
#include <bitset>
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
// One word more or less in two is another need, and one word changed in four may be: such a page comes low.
constexpr double kAddedSimilarity = 0.72;
constexpr double kAddedOnTopSimilarity = 0.83;
constexpr double kAddedEvidence = 0.25;
constexpr double kAddedLoneVote = 0.5;
constexpr double kAddedRank = 30;
constexpr std::ptrdiff_t kShortlist = 8;

constexpr std::size_t kWitnesses = 3;

class Jury {
 public:
  Jury(const MarkIndex& index, std::span<const double> weights, const RerankRequest& request)
      : index_(index), weights_(weights), matcher_(index, request.terms), today_(day_number(request.today)) {}

  const QueryMatcher& matcher() const { return matcher_; }

  double weight_of(AuthorId author) const {
    const auto index = static_cast<std::size_t>(author);
    return index < weights_.size() ? weights_[index] : 0;
  }

  // Starts to fetch what `hear` will read. The index is far larger than the caches, so waiting for memory is
  // most of the work, and it pays to wait for many things at once.
  void prepare(PageKey page) const {
    for (const IndexedMark& mark : index_.marks_on(page)) {
      if (matcher_.may_match(mark.query)) __builtin_prefetch(&index_.terms_of(mark.query));
    }
  }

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
  struct Remembered {
    QueryRef query;
    double match = 0;
  };

  double voice(const Vote& vote) const { return weight_of(vote.author) * vote.strength; }

  double strength(const IndexedMark& mark) {
    if (!matcher_.may_match(mark.query)) return 0;
    // Most of the marks that match are for a handful of queries.
    Remembered& known = remembered_[mark.query.id % remembered_.size()];
    if (known.query != mark.query) known = {mark.query, matcher_.match(mark.query)};
    if (known.match == 0 || mark.expires < today_ || weight_of(mark.author) == 0) return 0;
    // A day in the future is no fresher than today.
    const double age = std::max(0.0, static_cast<double>(today_) - mark.day);
    return known.match * (1 - kFadingShare * age / (age + kHalfFadedDays));
  }

  const MarkIndex& index_;
  std::span<const double> weights_;
  QueryMatcher matcher_;
  std::uint32_t today_;
  Ballot ballot_;
  std::span<const Vote> votes_;
  std::array<Remembered, 256> remembered_{};
};

double score(double evidence, double rank) { return kGain * evidence - kRankDecay * std::log(rank); }

struct Candidate {
  PageKey page{};
  float closeness = 0;     // From 0 to 1: that of the nearest query that it served.
  std::bitset<128> heard;  // Authors, folded: each speaks once at most.
  float said = 0;
  float voices = kPriorVoice;

  float promise() const { return closeness * said / voices; }
};

// The missing pages that are worth a full hearing, by a rough count of the marks for queries much like this
// one.
std::vector<Candidate> shortlist(const MarkIndex& index, const RerankRequest& request, const Jury& jury) {
  const std::vector<SimilarQuery> similar = jury.matcher().queries_within(kAddedSimilarity);
  for (const SimilarQuery& one : similar) __builtin_prefetch(index.marks_for(one.query).data());
  absl::flat_hash_map<PageKey, Candidate> candidates(similar.size());
  for (const auto& [query, similarity] : similar) {
    const auto closeness = static_cast<float>(
        std::min(1.0, (similarity - kAddedSimilarity) / (kAddedOnTopSimilarity - kAddedSimilarity)));
    for (const MarkBrief& mark : index.marks_for(query)) {
      const auto voice = static_cast<float>(jury.weight_of(mark.author));
      if (voice == 0) continue;
      Candidate& candidate = candidates[mark.page];
      candidate.closeness = std::max(candidate.closeness, mark.weight > 0 ? closeness : 0);
      auto heard = candidate.heard[static_cast<std::size_t>(mark.author) % candidate.heard.size()];
      const float fresh = heard ? 0 : voice;
      heard = true;
      candidate.said += fresh * static_cast<float>(mark.weight);
      candidate.voices += fresh;
    }
  }
  for (const std::optional<PageKey>& page : request.pages) {
    if (page) candidates.erase(*page);
  }
  std::vector<Candidate> best;
  for (const auto& [page, candidate] : candidates) {
    if (candidate.closeness > 0) best.emplace_back(candidate).page = page;
  }
  const auto end = best.begin() + std::min(std::ssize(best), kShortlist);
  std::ranges::partial_sort(best, end, std::greater(),
                            [](const Candidate& c) { return std::pair(c.promise(), c.page); });
  best.erase(end, best.end());
  return best;
}

std::vector<RankedPage> missing_pages(const MarkIndex& index, const RerankRequest& request, Jury& jury) {
  std::vector<RankedPage> added;
  for (const Candidate& candidate : shortlist(index, request, jury)) {
    jury.prepare(candidate.page);
    const double evidence = jury.hear(candidate.page);
    if (evidence < kAddedEvidence || !jury.more_than_one_click()) continue;
    added.push_back({.score = score(evidence * candidate.closeness, kAddedRank), .evidence = evidence});
    jury.call_witnesses(added.back());
    if (added.size() == kMaxAdded) break;
  }
  return added;
}

}  // namespace

std::vector<RankedPage> rerank(const MarkIndex& index, std::span<const double> weights,
                               const RerankRequest& request) {
  for (const std::optional<PageKey>& page : request.pages) {
    if (page) index.prefetch(*page);
  }
  Jury jury(index, weights, request);
  for (const std::optional<PageKey>& page : request.pages) {
    if (page) jury.prepare(*page);
  }
  std::vector<RankedPage> ranked;
  for (const std::optional<PageKey>& page : request.pages) {
    RankedPage result{.given = ranked.size(), .evidence = page ? jury.hear(*page) : 0};
    result.score = score(result.evidence, static_cast<double>(ranked.size() + 1));
    if (result.evidence != 0) jury.call_witnesses(result);
    ranked.push_back(std::move(result));
  }
  if (request.may_add) std::ranges::move(missing_pages(index, request, jury), std::back_inserter(ranked));
  std::ranges::stable_sort(ranked, std::greater(), &RankedPage::score);
  return ranked;
}

}  // namespace waymark
