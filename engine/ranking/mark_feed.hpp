// Keeps the mark index, and what trust makes of it, in step with the tables. For whoever holds the writer.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "activity/own_marks.hpp"
#include "ranking/mutes.hpp"
#include "trust/assessor.hpp"

namespace waymark {

// A connection that threads take turns at.
struct SharedReader {
  Database& db;
  std::mutex turn;
};

class MarkFeed {
 public:
  // It holds `guard` while it changes `index`, for a moment at a time.
  MarkFeed(SharedReader& reader, MarkIndex& index, std::shared_mutex& guard)
      : reader_(reader), index_(index), guard_(guard) {}

  // Takes in the marks committed since the last call. True if they may change whom to trust.
  bool catch_up(std::span<const WithdrawnMark> withdrawn);
  void drop(std::vector<RetractedMark> marks);
  // Takes out the marks that these cover, and takes in again those that they no longer do.
  void mute(Mutes mutes);

  Assessor& assessor() { return assessor_; }

 private:
  struct NewMark;

  template <class Wanted, class Take>
  void read(Sql sql, std::int64_t& last_row, Wanted wanted, Take take);
  void add(const std::vector<NewMark>& marks);
  bool follow_published();

  SharedReader& reader_;
  MarkIndex& index_;
  std::shared_mutex& guard_;
  Assessor assessor_;
  Mutes mutes_;
  std::int64_t last_own_row_ = 0;
  std::int64_t last_pool_row_ = 0;
  std::int64_t last_published_row_ = 0;
};

}  // namespace waymark
