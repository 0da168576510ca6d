// Keeps the index in step with the profile, and searches it. Whoever changes pages has them indexed before
// answering; two threads do that for long jobs and at start-up, and merge. Both sleep until there is work.
#pragma once

#include <filesystem>
#include <memory>

#include "daemon/shared_profile.hpp"

namespace waymark {

struct Found;
struct SearchRequest;

class Indexer {
 public:
  Indexer(SharedProfile& profile, const std::filesystem::path& folder);
  ~Indexer();

  // Neither may be called during a turn at the profile.
  // Returns once a search sees every change so far, and nothing forgotten is left in the index's files.
  // Throws only if the latter fails; searches tell of other failures, and try again.
  void catch_up();
  // Starts the same in the background, as a long job does after each batch.
  void nudge();

  // Whether `search` would answer without waiting for the index to be checked or rebuilt.
  bool ready() const;
  Found search(const SearchRequest& request, std::size_t offset);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace waymark
