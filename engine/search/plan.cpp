#include "search/plan.hpp"

#include "search/clauses.hpp"

namespace waymark {
namespace {

void look_up(Plan& plan, const Snapshot& index) {
  for (std::uint32_t part = 0; part < index.parts.size(); ++part) {
    const Segment& segment = *index.parts[part].segment;
    for (std::size_t number = 0; number < plan.slots.size(); ++number) {
      Slot& slot = plan.slots[number];
      for (const std::string& term : slot.terms) {
        if ((segment.languages() & bit_of(language_of_term(term))) == 0) continue;
        const std::optional<std::string_view> value = segment.terms().find(term);
        if (!value) continue;
        const PostingsHead head = segment.head(*value);
        plan.lists.push_back({part, static_cast<SlotNumber>(number), head});
        slot.counts.pages += head.pages;
        slot.counts.words += head.count;
      }
    }
  }
}

void weigh(Plan& plan, const Snapshot& index, Model model) {
  for (std::size_t number = 0; number < plan.slots.size(); ++number) {
    Slot& slot = plan.slots[number];
    if (slot.weight == 0 || slot.counts.pages == 0) continue;
    slot.scorer = TermScorer(model, index.totals, slot.counts, slot.weight);
    plan.scored.push_back(static_cast<SlotNumber>(number));
  }
  std::ranges::sort(plan.scored, {},
                    [&](SlotNumber slot) { return std::pair(-plan.slots[slot].scorer.bound(1), slot); });
}

void add_rarest(const Clause& clause, SlotNumbers& need) {
  for (const Pattern& pattern : clause.any) {
    if (std::ranges::count(need, pattern.steps.front().slot) == 0) need.push_back(pattern.steps.front().slot);
  }
}

void find_needs(Plan& plan) {
  SlotNumbers optional;
  for (Clause& clause : plan.clauses) {
    for (Pattern& pattern : clause.any) {
      std::ranges::sort(pattern.steps, {},
                        [&](Pattern::Step step) { return plan.slots[step.slot].counts.words; });
    }
    if (clause.need == Need::optional) add_rarest(clause, optional);
    if (clause.need != Need::required) continue;
    if (clause.any.size() > 1) {
      add_rarest(clause, plan.needs.emplace_back());
    } else {
      const auto& steps = clause.any.front().steps;
      if (steps.size() > 1)
        plan.slots[steps[0].slot].leads_phrase = plan.slots[steps[1].slot].leads_phrase = true;
      for (const Pattern::Step step : steps) {
        if (!std::exchange(plan.slots[step.slot].required, true)) plan.needs.push_back({step.slot});
      }
    }
  }
  plan.wants_optional = !optional.empty() && std::ranges::none_of(plan.clauses, [](const Clause& clause) {
    return clause.need == Need::required && !clause.is_site;
  });
  if (plan.wants_optional) plan.needs.push_back(std::move(optional));
  plan.matches_score = std::ranges::any_of(plan.needs, [&](const SlotNumbers& need) {
    return std::ranges::all_of(need, [&](SlotNumber slot) { return plan.slots[slot].weight > 0; });
  });
  plan.is_any_scored =
      plan.matches_score && plan.needs.size() == 1 && std::ranges::all_of(plan.scored, [&](SlotNumber slot) {
        return std::ranges::count(plan.needs.front(), slot) > 0;
      });
  plan.is_plain =
      plan.is_any_scored && std::ranges::all_of(plan.clauses, [](const Clause& clause) {
        return clause.need != Need::excluded && std::ranges::all_of(clause.any, [](const Pattern& pattern) {
                 return pattern.steps.size() == 1 && !pattern.in_title;
               });
      });
}

}  // namespace

Plan make_plan(ParsedQuery& query, bool prefix, const Snapshot& index, Model model) {
  Plan plan;
  add_clauses(query, prefix, index, plan);
  look_up(plan, index);
  weigh(plan, index, model);
  find_needs(plan);
  return plan;
}

}  // namespace waymark
