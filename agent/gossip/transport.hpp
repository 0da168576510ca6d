#pragma once

#include <string>

#include "base/time.hpp"
#include "pool/roster.hpp"

namespace waymark {

struct Now {
  Instant wall;   // For the days in records.
  Millis steady;  // For timers, which a wrong clock must not disturb.
};

// A connection that another member made to this one.
using CallerId = std::string;

// What the protocol needs of a network. No function blocks, or calls back into the protocol.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // Leads to Gossip::on_connected or Gossip::on_lost.
  virtual void dial(const Peer& peer) = 0;
  virtual void hang_up(const PublicKey& device) = 0;
  virtual void send(const PublicKey& device, const std::string& bytes) = 0;
  // False if the caller has gone.
  virtual bool reply(const CallerId& caller, const std::string& bytes) = 0;
};

}  // namespace waymark
