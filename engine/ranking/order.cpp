#include "ranking/order.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace waymark {
namespace {

// Far more than any evidence gives. A vote is about one page and one need, so it goes before a rule.
constexpr double kRule = 1000;
constexpr double kVote = 3000;

constexpr double kNoticeable = 0.15;  // A gain by likeness.
constexpr double kLastStep = 0.01;

// Over that of the least like result, since what all of them say tells them apart from nothing.
std::vector<double> gains_by_likeness(std::span<const Entry> entries, const Likeness& likeness,
                                      const BlendWeights& weights) {
  std::vector<double> gains;
  double least = std::numeric_limits<double>::max();
  for (const Entry& entry : entries) {
    const Result& result = entry.result;
    gains.push_back(result.added ? 0
                                 : std::log1p(weights.likeness * likeness.of(result.title, result.snippet)));
    if (!result.added) least = std::min(least, gains.back());
  }
  for (std::size_t at = 0; at < gains.size(); ++at) {
    const Finding& finding = entries[at].page->finding;
    gains[at] =
        gains[at] - least < kNoticeable || finding.opposition > finding.support ? 0 : gains[at] - least;
  }
  return gains;
}

// A page that served gains as much as any that only resembles it.
void add_likeness(std::span<Entry> entries, const Likeness& likeness, const BlendWeights& weights) {
  const std::vector<double> gains = gains_by_likeness(entries, likeness, weights);
  const double most = gains.empty() ? 0 : std::ranges::max(gains);
  for (std::size_t at = 0; at < entries.size(); ++at) {
    Result& result = entries[at].result;
    const RankedPage& page = *entries[at].page;
    const double served =
        std::min(1.0, (page.finding.support - page.finding.opposition) / weights.engine) * page.closeness;
    result.score += std::max(gains[at], served * most);
    if (gains[at] > 0 && result.reasons.empty())
      result.reasons.emplace_back("Worded like pages that served similar searches");
  }
}

void add_own_word(Entry& entry, const BlendWeights& weights) {
  entry.result.score += kVote * entry.page->finding.own_vote;
  if (!entry.preference) return;
  const auto which = static_cast<std::size_t>(*entry.preference);
  entry.result.score += std::array{kRule, weights.site_rule, -weights.site_rule, -kRule}.at(which);
  const char* done = std::array{"pinned", "raised", "lowered", "blocked"}.at(which);
  entry.result.reasons.insert(entry.result.reasons.begin(),
                              std::string("You ").append(done).append(" this site"));
}

}  // namespace

std::vector<Result> put_in_order(std::vector<Entry> entries, const Likeness& likeness,
                                 const BlendWeights& weights) {
  for (Entry& entry : entries) entry.result.score = entry.page->score;
  if (!likeness.empty()) add_likeness(entries, likeness, weights);
  std::optional<double> lowest;
  for (const Entry& entry : entries) {
    if (!entry.result.added) lowest = std::min(entry.result.score, lowest.value_or(entry.result.score));
  }
  std::vector<Result> results;
  results.reserve(entries.size());
  for (Entry& entry : entries) {
    if (entry.page->place == Place::last && lowest)
      entry.result.score = std::min(entry.result.score, *lowest - kLastStep);
    add_own_word(entry, weights);
    results.push_back(std::move(entry.result));
  }
  std::ranges::stable_sort(results, std::greater(), &Result::score);
  return results;
}

}  // namespace waymark
