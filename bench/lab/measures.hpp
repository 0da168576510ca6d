#pragma once

#include "api/json.hpp"
#include "lab/data_set.hpp"
#include "ranking/ranker.hpp"

namespace waymark::lab {

struct Answer {
  std::string id;
  std::vector<Result> results;
};

// nDCG@10, MAP, click MRR and spam share: each one that the folder has the labels for.
Json measure(const std::filesystem::path& folder, const std::vector<Answer>& answers);
// The nDCG@10 of the topics on which the engine does best and worst, and 95% intervals from resampling
// topics. Empty without grades.
Json compare(const std::filesystem::path& folder, const std::vector<Answer>& answers,
             const std::vector<Answer>& engines);

}  // namespace waymark::lab
