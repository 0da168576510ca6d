#pragma once

#include <filesystem>

#include "api/json.hpp"
#include "base/weights.hpp"

namespace waymark::lab {

struct RerankOptions {
  bool leave_out = false;
  bool cut = false;      // A result's title and snippet stand in for its page.
  std::string baseline;  // Empty for Waymark's own trust.
};

Json rerank_quality(const std::filesystem::path& folder, const RerankOptions& options, const Weights& weights,
                    const std::filesystem::path& out);

}  // namespace waymark::lab
