// The numbers of the model. schemas/weights.toml has their defaults, and says what each means.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace waymark {

struct EvidenceWeights {
  double read{}, bookmarked{}, saved{}, printed{}, copied{}, ended_session{}, scrolled{}, submitted{},
      pasted{}, searched_within{}, opened{}, position{}, neutral_seconds{}, left_quickly{}, signpost{},
      per_link{}, earlier_query{};
  bool operator==(const EvidenceWeights&) const = default;
};

struct QueryWeights {
  double unrelated{}, same_need{}, session{}, cluster{};
};

struct BlendWeights {
  double engine{}, rank_decay{}, doubt{}, likeness{}, content_trust{}, half_faded_days{}, site_rule{};
};

struct AddedWeights {
  double similarity{}, support{}, share{}, agreement{}, small_pool{};
};

struct TrustWeights {
  double enabled{}, newcomer{}, silent{}, prior_observations{}, inviter{}, own_outcome{}, disagreement{},
      rejection{}, copies{}, hops{}, belief_filter{}, half_life_days{}, allowance{}, expertise{};
  bool operator==(const TrustWeights&) const = default;
};

struct Weights {
  EvidenceWeights evidence;
  QueryWeights queries;
  BlendWeights blend;
  AddedWeights added;
  TrustWeights trust;
};

const Weights& default_weights();

// The defaults, with what a TOML text changes. Throws std::invalid_argument, naming the line.
Weights parse_weights(std::string_view text);

// By "section.name".
std::map<std::string, double> list_weights(Weights weights);

}  // namespace waymark
