// Re-ranks from memory, and says why. Any thread may call `rank` at any time: it waits neither for the
// database's writer nor for trust to be computed. The other functions are for whoever holds the writer.
#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string>
#include <vector>

#include "activity/own_marks.hpp"
#include "ranking/mutes.hpp"
#include "trust/colleague.hpp"

namespace waymark {

class MarkIndex;

struct Result {
  std::string url;
  std::string title;
  double score = 0;
  bool added = false;
  std::vector<std::string> reasons;
};

class Ranker {
 public:
  // `reader` is for its use alone. Without threads it may be the writer.
  explicit Ranker(Database& reader);
  ~Ranker();

  // `given` has a URL and perhaps a title for each of the engine's results. Returns each URL once, best
  // first.
  std::vector<Result> rank(std::string_view query, std::vector<Result> given, Instant now) const;

  // Takes in the marks committed since the last call. True if they may change whom to trust.
  bool catch_up(std::span<const WithdrawnMark> withdrawn);

  // Takes marks out.
  void drop(std::vector<RetractedMark> marks);

  // Takes out the marks that these cover, and takes in again those that they no longer do.
  void mute(Mutes mutes);

  // Pages of blocked sites are never added.
  void follow(const SiteRules& sites);

  // Computes each colleague's standing from the marks.
  void weigh(std::vector<Colleague> colleagues);
  const std::vector<Colleague>& colleagues() const { return colleagues_; }

 private:
  mutable std::mutex reader_turn_;  // Over the next two.
  Database& reader_;
  SiteRules sites_;

  mutable std::shared_mutex guard_;  // Over the next three.
  std::unique_ptr<MarkIndex> index_;
  std::vector<double> weights_;                            // By AuthorId.
  std::shared_ptr<const std::vector<std::string>> names_;  // Likewise.

  Mutes mutes_;
  std::vector<Colleague> colleagues_;
  std::int64_t last_own_row_ = 0;
  std::int64_t last_pool_row_ = 0;
};

}  // namespace waymark
