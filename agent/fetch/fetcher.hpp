// Fetches the text of visited pages that have none, on request. It has threads only while it runs.
#pragma once

#include <memory>
#include <mutex>
#include <thread>

namespace waymark {

class Indexer;
class Schedule;
class SharedProfile;
struct FetchRequest;

class Fetcher {
 public:
  // Takes up a run that the last agent did not finish.
  Fetcher(SharedProfile& profile, Indexer& indexer);
  ~Fetcher();

  // Neither may be called during a turn at the profile. No request is under way when `stop` returns.
  void start(const FetchRequest& request);
  void stop();

 private:
  void launch();
  void run(const std::stop_token& stop);

  SharedProfile& profile_;
  Indexer& indexer_;
  std::unique_ptr<Schedule> schedule_;
  std::mutex control_;
  std::jthread thread_;
};

}  // namespace waymark
