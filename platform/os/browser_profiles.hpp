// Where browsers keep their histories and bookmarks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace waymark::os {

struct BrowserProfile {
  std::string browser;
  std::filesystem::path folder;
  std::vector<std::filesystem::path> files;
};

// This user's, each once. It opens no history.
std::vector<BrowserProfile> find_browser_profiles();

}  // namespace waymark::os
