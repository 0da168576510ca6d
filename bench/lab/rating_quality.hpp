#pragma once

#include <filesystem>

#include "api/json.hpp"
#include "base/weights.hpp"

namespace waymark::lab {

struct RatingFiles {
  std::filesystem::path train;  // user item rating
  std::filesystem::path trust;  // truster trustee
  std::filesystem::path pairs;  // user item, and perhaps the rating
  std::filesystem::path out;
};

// Predicts ratings with the code behind `waymark recommend`. A rating is a mark, above or below its author's
// mean, and those whom a user says that they trust stand where an inviter would.
Json rating_quality(const RatingFiles& files, const Weights& weights);

}  // namespace waymark::lab
