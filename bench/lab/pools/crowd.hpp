// A large pool for benchmarks. Its founder has a profile on disk; the other members are only their keys.
#pragma once

#include "client/throwaway.hpp"
#include "lab/pools/benchmarks.hpp"
#include "lab/workload.hpp"
#include "network/calls.hpp"
#include "profile/profile.hpp"

namespace waymark::lab {

class Crowd {
 public:
  // With its members, and no marks yet.
  explicit Crowd(const GossipOptions& options);

  // Members count from 0, without the founder.
  const PublicKey& member(std::size_t index) const { return members_[index].key.public_key(); }
  const SigningKey& device(std::size_t index) const { return members_[index].device; }
  Record seal(std::size_t author, Content content, std::chrono::days age = {}) const;

  // The workload's, by random members, or by the first `authors`, and spread evenly over the last `days`.
  std::vector<Record> marks(std::size_t count, std::size_t days, std::size_t authors = 0);

  // Closes the profile, and starts a real agent on it that listens on loopback. Returns the way to it.
  Peer serve();

  Workload workload;
  ThrowawayMember agent;
  Instant now;
  std::unique_ptr<Profile> profile;  // The founder's, as is the next, until `serve`.
  Pool* pool;

 private:
  struct Keys {
    SigningKey key;
    SigningKey device;
  };

  PoolKey pool_key_;
  Random random_;
  std::vector<Keys> members_;
};

// In batches, as a transfer would.
void store(Pool& pool, const std::vector<Record>& records);

// Throws if the other side does not accept the key.
Calls call(zmq::context_t& context, const SigningKey& key, const Peer& peer);

}  // namespace waymark::lab
