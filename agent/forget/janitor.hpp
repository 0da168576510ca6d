// Sees erasures through to the files and imports through to the index, and erases what outlives the retention
// settings. Its thread sleeps until the profile changes or the oldest thing in it expires.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "daemon/worker.hpp"

namespace waymark {

class Indexer;
class Network;
class Profile;
class SharedProfile;
struct Erased;
struct Selection;

class Janitor {
 public:
  // What has expired is gone when this returns.
  Janitor(SharedProfile& profile, Indexer& indexer, Network& network);
  ~Janitor();

  // Calls `select` and erases in one turn at the profile, which the caller must not hold. Returns once no
  // file has the bytes; throws if another program keeps the database's journal from being emptied.
  Erased erase(const std::function<Selection(Profile&, Instant now)>& select);

  // Makes the pages that imports have put off searchable, a short turn at a time. If that fails or the agent
  // is killed, the janitor's thread finishes it.
  void clear_backlog(const std::stop_token& stop = {});

 private:
  Erased erase_from_tables(const std::function<Selection(Profile&, Instant now)>& select);
  // Returns when it is next due.
  std::optional<Instant> tidy();
  std::optional<Instant> resume_backlog(const std::stop_token& stop);
  Worker::Due work(const std::stop_token& stop);

  SharedProfile& profile_;
  Indexer& indexer_;
  Network& network_;
  Instant rest_until_;
  std::atomic<bool> backlog_left_ = true;
  Worker worker_;
};

}  // namespace waymark
