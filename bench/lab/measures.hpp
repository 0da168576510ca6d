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

}  // namespace waymark::lab
