// The thread that runs every pool's sockets. It starts with the first pool: a profile with none opens no
// network socket. Any other thread may call these functions, but not while it holds the profile.
#pragma once

#include <memory>

#include "daemon/shared_profile.hpp"
#include "gossip/gossip.hpp"
#include "network/reachability.hpp"

namespace waymark {

class Network {
 public:
  // Starts the pools that the profile has joined.
  explicit Network(SharedProfile& profile);
  ~Network();

  // Listens for a pool that is being founded or joined. Returns the settings with the port that it got.
  PoolSettings open(Pool& pool, PoolSettings settings);
  void close(Pool& pool);

  // Changes where a member listens, after telling those who can be reached.
  void move(Pool& pool, PoolSettings settings);

  Reachability reachability(Pool& pool);
  // Why a pool is not listening; empty if all is well.
  std::string problem(Pool& pool);

  SyncReport sync(Pool& pool);

  // To be called after a replica has changed. This one may be called while holding the profile.
  void wake();

 private:
  class Loop;
  Loop& loop();

  SharedProfile& profile_;
  std::mutex starting_;
  std::unique_ptr<Loop> loop_;
};

}  // namespace waymark
