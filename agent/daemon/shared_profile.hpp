#pragma once

#include <chrono>
#include <mutex>

#include "daemon/fair_mutex.hpp"
#include "profile/profile.hpp"

namespace waymark {

inline Instant wall_clock() { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }

// The profile, shared between the agent's threads. A holder never waits for the network, and long jobs take
// it for one batch at a time. Turns are given in the order of asking.
class SharedProfile {
 public:
  class Turn {
   public:
    Turn(FairMutex& mutex, Profile& profile) : lock_(mutex), profile_(profile) {}
    Profile* operator->() const { return &profile_; }
    Profile& operator*() const { return profile_; }

   private:
    std::scoped_lock<FairMutex> lock_;
    Profile& profile_;
  };

  explicit SharedProfile(const std::filesystem::path& database) : profile_(database, system_random()) {}

  Turn lock() { return {mutex_, profile_}; }

  // Needs no turn.
  const Ranker& ranker() const { return profile_.ranker(); }

 private:
  FairMutex mutex_;
  Profile profile_;
};

}  // namespace waymark
