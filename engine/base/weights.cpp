#include "base/weights.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>
#include <stdexcept>

#include "schemas/embedded.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

struct Field {
  double* value;
  double least = 0;
  double most = 1;
};

std::map<std::string, Field> fields_of(Weights& weights) {
  auto& [evidence, queries, blend, added, trust] = weights;
  return {{"evidence.read", {&evidence.read}},
          {"evidence.bookmarked", {&evidence.bookmarked}},
          {"evidence.saved", {&evidence.saved}},
          {"evidence.printed", {&evidence.printed}},
          {"evidence.copied", {&evidence.copied}},
          {"evidence.ended_session", {&evidence.ended_session}},
          {"evidence.scrolled", {&evidence.scrolled}},
          {"evidence.submitted", {&evidence.submitted}},
          {"evidence.pasted", {&evidence.pasted}},
          {"evidence.searched_within", {&evidence.searched_within}},
          {"evidence.opened", {&evidence.opened}},
          {"evidence.position", {&evidence.position}},
          {"evidence.neutral_seconds", {&evidence.neutral_seconds, 1, 600}},
          {"evidence.left_quickly", {&evidence.left_quickly}},
          {"evidence.signpost", {&evidence.signpost}},
          {"evidence.per_link", {&evidence.per_link}},
          {"evidence.earlier_query", {&evidence.earlier_query}},
          {"queries.unrelated", {&queries.unrelated, 0.1, 0.49}},
          {"queries.same_need", {&queries.same_need, 0.5, 1}},
          {"queries.session", {&queries.session}},
          {"queries.cluster", {&queries.cluster}},
          {"blend.engine", {&blend.engine, 0.001, 1000}},
          {"blend.rank_decay", {&blend.rank_decay, 0.01, 10}},
          {"blend.doubt", {&blend.doubt, 0.001, 1000}},
          {"blend.likeness", {&blend.likeness, 0, 100}},
          {"blend.content_trust", {&blend.content_trust}},
          {"blend.half_faded_days", {&blend.half_faded_days, 1, 100'000}},
          {"blend.site_rule", {&blend.site_rule, 0, 100}},
          {"added.similarity", {&added.similarity, 0.3, 1}},
          {"added.support", {&added.support, 0.001, 1000}},
          {"added.share", {&added.share}},
          {"added.agreement", {&added.agreement}},
          {"added.small_pool", {&added.small_pool, 0, 100000}},
          {"trust.enabled", {&trust.enabled}},
          {"trust.newcomer", {&trust.newcomer, 0.05, 1}},
          {"trust.silent", {&trust.silent, 0, 0.95}},
          {"trust.prior_observations", {&trust.prior_observations, 0.1, 1000}},
          {"trust.inviter", {&trust.inviter, 0, 1000}},
          {"trust.own_outcome", {&trust.own_outcome, 0.1, 1000}},
          {"trust.disagreement", {&trust.disagreement, 0, 100}},
          {"trust.rejection", {&trust.rejection}},
          {"trust.copies", {&trust.copies, 0, 1000}},
          {"trust.hops", {&trust.hops, 1, 3}},
          {"trust.belief_filter", {&trust.belief_filter}},
          {"trust.half_life_days", {&trust.half_life_days, 1, 100'000}},
          {"trust.allowance", {&trust.allowance, 0.01, 100'000}},
          {"trust.expertise", {&trust.expertise, 1, 2}}};
}

[[noreturn]] void reject(const toml::source_region& where, std::string_view problem) {
  throw std::invalid_argument(fmt::format("line {}: {}", where.begin.line, clean_text(problem)));
}

Weights changed(Weights weights, std::string_view text) try {
  const std::map<std::string, Field> fields = fields_of(weights);
  for (const auto& [section, entries] : toml::parse(text)) {
    if (!entries.is_table()) reject(section.source(), fmt::format("{} is in no [section]", section.str()));
    for (const auto& [key, entry] : *entries.as_table()) {
      const std::string name = fmt::format("{}.{}", section.str(), key.str());
      const auto found = fields.find(name);
      if (found == fields.end()) reject(key.source(), "there is no weight " + name);
      const Field& field = found->second;
      *field.value = entry.value_or(-1.0);
      if (std::isnan(*field.value) || *field.value < field.least || *field.value > field.most)
        reject(key.source(), fmt::format("{} must be a number from {} to {}", name, field.least, field.most));
    }
  }
  if (weights.trust.silent >= weights.trust.newcomer)
    throw std::invalid_argument("trust.silent must be less than trust.newcomer");
  return weights;
} catch (const toml::parse_error& error) {
  reject(error.source(), error.description());
}

}  // namespace

const Weights& default_weights() {
  static const Weights kDefaults = changed({}, schemas::kWeights);
  return kDefaults;
}

Weights parse_weights(std::string_view text) { return changed(default_weights(), text); }

std::map<std::string, double> list_weights(Weights weights) {
  std::map<std::string, double> values;
  for (const auto& [name, field] : fields_of(weights)) values[name] = *field.value;
  return values;
}

}  // namespace waymark
