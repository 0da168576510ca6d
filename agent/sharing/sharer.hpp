// Runs automatic sharing: it lends the engine a thread, the clocks and the web. It has that thread only while
// some pool's scope has a public host.
#pragma once

#include <memory>
#include <mutex>

namespace waymark {

class Network;
class SharedProfile;

class Sharer {
 public:
  Sharer(SharedProfile& profile, Network& network);
  ~Sharer();

  // Looks at the scopes and the outbox now, and not within the minute. Not during a turn at the profile.
  void wake();

 private:
  class Run;

  SharedProfile& profile_;
  Network& network_;
  std::mutex control_;
  std::unique_ptr<Run> run_;
};

}  // namespace waymark
