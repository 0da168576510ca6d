#include "ranking/rerank.hpp"

#include <algorithm>
#include <cmath>

#include "ranking/shortlist.hpp"

namespace waymark {
namespace {

constexpr std::size_t kShortlist = 8;
constexpr double kLooseSimilarity = 0.38;
constexpr double kAddedRank = 30;
constexpr double kSlightest = 0.002;
constexpr double kPriorSupport = 0.5;  // That of the pages which nobody has found yet.
// An added page has all its support only from this much more than the least similarity: one word changed in
// four may be another need, and such a page comes low.
constexpr double kToFullSimilarity = 0.11;

double score(const BlendWeights& weights, double support, double opposition, double rank) {
  return std::log(weights.engine * std::pow(rank, -weights.rank_decay) + support) +
         std::log((support + weights.doubt) / (support + opposition + weights.doubt));
}

void keep_prevailing(Finding& finding) {
  if (finding.support + finding.opposition < kSlightest) finding = {.page = finding.page};
  const bool served = finding.own_vote != 0 ? finding.own_vote > 0 : finding.support > finding.opposition;
  std::erase_if(finding.witnesses, [&](const Witness& witness) { return (witness.weight > 0) != served; });
  const auto end = finding.witnesses.begin() + std::min(std::ssize(finding.witnesses), kNamedWitnesses);
  std::ranges::partial_sort(finding.witnesses, end, std::greater(), [&](const Witness& witness) {
    return std::pair(finding.own_vote != 0 && witness.author == AuthorId::self, std::abs(witness.weight));
  });
}

// Pages for less similar queries are looked for only where there are few: they cannot be added, but their
// titles and queries still tell what is wanted.
std::vector<Candidate> find_candidates(const MarkIndex& index, const Voices& voices, const Weights& weights,
                                       const RerankRequest& request, const Need& need) {
  const auto within = [&](double similarity) {
    return shortlist(index, voices, need.typed().queries_within(similarity), request.pages, kShortlist);
  };
  std::vector<Candidate> near = within(weights.added.similarity);
  if (near.size() >= kMaxAdded || !request.has_text) return near;
  for (const Candidate& far : within(kLooseSimilarity)) {
    if (near.size() < kShortlist && std::ranges::count(near, far.page, &Candidate::page) == 0)
      near.push_back(far);
  }
  return near;
}

std::vector<Finding> hear_all(const MarkIndex& index, Jury& jury, const RerankRequest& request,
                              std::span<const Candidate> candidates, double firm_support) {
  std::vector<std::optional<PageKey>> pages = request.pages;
  for (const Candidate& candidate : candidates) {
    index.prefetch(candidate.page);
    pages.emplace_back(candidate.page);
  }
  for (const std::optional<PageKey>& page : pages) {
    if (page) jury.prepare(*page);
  }
  std::vector<Finding> findings(pages.size());
  const auto hear = [&] {
    std::ranges::transform(pages, findings.begin(), [&](const std::optional<PageKey>& page) {
      return page ? jury.hear(*page) : Finding();
    });
  };
  hear();
  bool grown = false;
  for (const Finding& finding : findings) {
    if (finding.support >= firm_support + finding.opposition) grown |= jury.relate_queries(finding);
  }
  if (grown) hear();
  jury.apply_content_trust(findings);
  for (Finding& finding : findings) keep_prevailing(finding);
  return findings;
}

// The support of all the pages for the query, and of the best.
struct Field {
  double all = kPriorSupport;
  double best = 0;
};

// Among many members, somebody will have said anything. So there, one member's word puts a page after the
// results.
Place place_for(const Finding& finding, const Field& field, const AddedWeights& weights,
                const Voices& voices) {
  if (finding.own_vote != 0) return finding.own_vote > 0 ? Place::by_score : Place::nowhere;
  if (finding.witnesses.empty() || finding.support < weights.support ||
      finding.support < weights.agreement * (finding.support + finding.opposition))
    return Place::nowhere;
  const bool best = finding.support >= field.best;
  if (finding.witnesses.size() == 1 && !voices.is_own(finding.witnesses.front().author) &&
      static_cast<double>(voices.speakers()) > weights.small_pool)
    return best ? Place::last : Place::nowhere;
  return best || finding.support >= weights.share * field.all ? Place::by_score : Place::nowhere;
}

}  // namespace

std::vector<RankedPage> rerank(const MarkIndex& index, const Voices& voices, const Weights& weights,
                               const RerankRequest& request) {
  for (const std::optional<PageKey>& page : request.pages) index.prefetch(page.value_or(PageKey()));
  Need need(index, weights.queries, request.terms, request.earlier);
  Jury jury(index, voices, weights.blend, need, request.today);
  const std::vector<Candidate> candidates = find_candidates(index, voices, weights, request, need);
  std::vector<Finding> findings = hear_all(index, jury, request, candidates, weights.added.support);
  Field field;
  for (const Finding& finding : findings)
    field = {field.all + finding.support, std::max(field.best, finding.support)};

  const std::size_t given = request.pages.size();
  std::vector<RankedPage> ranked;
  for (Finding& finding : findings) {
    RankedPage page;
    if (ranked.size() < given) {
      page.given = ranked.size();
      page.score =
          score(weights.blend, finding.support, finding.opposition, static_cast<double>(ranked.size() + 1));
    } else {
      const double closeness = std::clamp(
          (candidates[ranked.size() - given].similarity - weights.added.similarity) / kToFullSimilarity, 0.0,
          1.0);
      page.place = request.may_add && closeness > 0 ? place_for(finding, field, weights.added, voices)
                                                    : Place::nowhere;
      page.closeness = std::pow(closeness, 3);
      page.score = score(weights.blend, finding.support * page.closeness, finding.opposition, kAddedRank);
    }
    page.finding = std::move(finding);
    ranked.push_back(std::move(page));
  }
  std::ranges::stable_sort(std::span(ranked).subspan(given), std::greater(), [](const RankedPage& page) {
    return std::pair(page.finding.own_vote, page.score);
  });
  return ranked;
}

}  // namespace waymark
