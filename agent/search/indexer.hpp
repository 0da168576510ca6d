// Keeps the index in step with the profile.
#pragma once

#include <filesystem>

#include "daemon/shared_profile.hpp"

namespace waymark {

class Indexer {
 public:
  Indexer(SharedProfile& profile, const std::filesystem::path& folder);

  // Neither may be called during a turn at the profile.
  // Returns once a search sees every change so far, and nothing forgotten is left in the index's files.
  void catch_up();
  // Starts the same in the background, as a long job does after each batch.
  void nudge();
};

}  // namespace waymark
