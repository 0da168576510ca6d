#include "search/finder.hpp"

#include <absl/strings/ascii.h>

#include "search/proximity.hpp"

namespace waymark {
namespace {

std::optional<Period> period_of(const ParsedQuery& query, const SeenBetween& seen_between) {
  if (!query.after && !query.before) return std::nullopt;
  const Instant after = std::clamp(query.after.value_or(Instant()), Instant(), kEndOfTime);
  const Instant before = std::clamp(query.before.value_or(kEndOfTime), Instant(), kEndOfTime);
  return Period{std::max(minute_number(after), 1U), minute_number(before),
                [=, &seen_between](PageKey page) { return seen_between(page, after, before); }};
}

}  // namespace

Finder::Finder(const Snapshot& index, const SearchRequest& request, const SeenBetween& seen_between)
    : query_(request.query, request.now),
      plan_(make_plan(query_,
                      request.prefix && !request.query.empty() && !absl::ascii_isspace(request.query.back()),
                      index, request.model)) {
  const std::optional<Period> period = period_of(query_, seen_between);
  if (plan_.clauses.empty() && !period) return;
  if (!plan_.needs.empty() && plan_.lists.empty()) return;
  matchers_.reserve(index.parts.size());
  for (std::uint32_t part = 0; part < index.parts.size(); ++part) {
    matchers_.emplace_back(plan_, *index.parts[part].segment,
                           std::ranges::equal_range(plan_.lists, part, {}, &TermList::part));
  }

  const bool usual = request.model == kDefaultModel;
  std::optional<LengthFactors> other_factors;
  const LengthFactors& factors =
      usual ? index.factors : other_factors.emplace(index.factors_for(request.model));
  const bool by_proximity = has_neighbours(plan_);
  TopHits top(std::max(request.depth, by_proximity ? kProximityDepth : 1));
  // Recent pages have the higher boosts, so they raise the threshold sooner.
  for (auto number = static_cast<std::uint32_t>(index.parts.size()); number-- > 0;) {
    const Part& part = index.parts[number];
    find_best({plan_,
               part,
               number,
               matchers_[number],
               factors,
               {usual, usual ? part.peak_scale : part.segment->peak_scale(factors)},
               period ? &*period : nullptr,
               top});
  }
  hits_ = std::move(top).sorted();

  if (by_proximity) {
    const std::span<Hit> best = std::span(hits_).first(std::min(hits_.size(), kProximityDepth));
    add_proximity(plan_, index, factors, {matchers_.data(), matchers_.size()}, best);
    std::ranges::sort(best, is_better);
  }
  hits_.resize(std::min(hits_.size(), request.depth));
}

std::vector<Occurrence> Finder::occurrences(const Hit& hit) {
  std::vector<Occurrence> found;
  for (std::uint32_t number = 0; number < plan_.clauses.size(); ++number) {
    const Clause& clause = plan_.clauses[number];
    if (clause.need == Need::excluded || clause.is_site) continue;
    for (const Pattern& pattern : clause.any) {
      const float weight = plan_.slots[pattern.steps.front().slot].scorer.bound(1);
      for (const std::uint32_t start : matchers_[hit.part].starts(pattern, hit.page))
        found.push_back({start, pattern.length, number, weight});
    }
  }
  std::ranges::sort(found, {}, &Occurrence::start);
  return found;
}

std::vector<std::string_view> Finder::unknown_words() const {
  std::vector<std::string_view> words;
  for (const Clause& clause : plan_.clauses) {
    const bool known = std::ranges::any_of(clause.any, [&](const Pattern& pattern) {
      return plan_.slots[pattern.steps.front().slot].counts.pages > 0;
    });
    if (!known && clause.need != Need::excluded && !clause.word.empty()) words.push_back(clause.word);
  }
  return words;
}

}  // namespace waymark
