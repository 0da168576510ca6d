// Keeps a pool's listener where its settings want it, through ports that are taken, names that change and
// addresses that come and go, and keeps the pool told where that is.
#pragma once

#include "network/sockets.hpp"
#include "os/lookup.hpp"
#include "pool/pool.hpp"

namespace waymark {

class Reception {
 public:
  Reception(zmq::context_t& context, Pool& pool);

  // The name under which the Doorman is asked. One profile may be in one pool twice, as a former member too.
  const std::string& domain() const { return domain_; }
  Listener* listener() const { return listener_.get(); }

  // Takes the address that `settings` ask for, and writes the port that it got into them. `host` is what its
  // name stands for. If it throws, nothing has changed. The old address goes on serving until `end_move`, so
  // that members can be told of the new one.
  void begin_move(PoolSettings& settings, const std::string& host);
  void end_move();

  // Why it is not listening, though it should be.
  const std::string& problem() const { return problem_; }
  // Whether that has yet to be found out.
  bool undecided() const { return lookup_ && !listener_; }

  // Has the next `tick` look at everything again.
  void review() { due_ = {}; }
  // Returns when it is next due.
  Millis tick(Millis now);
  void watch(PollItems& items);

 private:
  void listen(const Address& wanted);
  std::unique_ptr<Listener> make_listener(const Address& address) const;
  std::vector<Address> addresses_for(const PoolSettings& settings) const;

  zmq::context_t& context_;
  Pool& pool_;
  std::string domain_;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Listener> next_listener_;
  std::optional<os::Lookup> lookup_;
  std::string problem_;
  bool moving_ = false;
  Millis due_{};
  int failures_ = 0;
};

}  // namespace waymark
