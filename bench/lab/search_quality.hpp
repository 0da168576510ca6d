#pragma once

#include <filesystem>
#include <string>

#include "api/json.hpp"

namespace waymark::lab {

// Imports a collection's pages into a real agent and asks it each query. An empty model is the default.
Json search_quality(const std::filesystem::path& folder, const std::string& model,
                    const std::filesystem::path& out);

}  // namespace waymark::lab
