#pragma once

#include <filesystem>

#include "api/json.hpp"

namespace waymark::lab {

// Builds a pool from history.jsonl, taken as approved, and writes {"id","urls"} for each line of
// searches.jsonl. Returns the measures that the folder has labels for, beside those of the engine's order.
Json rerank_quality(const std::filesystem::path& folder, bool leave_out, const std::filesystem::path& out);

}  // namespace waymark::lab
