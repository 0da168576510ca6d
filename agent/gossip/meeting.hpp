// What either side of an exchange works with.
#pragma once

#include <vector>

#include "gossip/messages.hpp"
#include "pool/replica.hpp"

namespace waymark {

// Records that were new to the side that took them.
struct Traffic {
  std::size_t received = 0;
  std::size_t sent = 0;
};

using RecordBytes = google::protobuf::RepeatedPtrField<std::string>;

struct Meeting {
  // Adds those that are not forged to `opened`.
  void open(const RecordBytes& records, std::vector<Record>& opened);
  // Returns how many were new. Leaves in `records` what Replica::add does.
  std::size_t store(std::vector<Record>& records);

  void write_hello(wire::Hello& hello) const;
  void take_hello(const wire::Hello& hello);

  bool peer_has_ended() const { return replica.roster().has_ended(peer); }

  Replica& replica;
  PublicKey peer{};  // The device at the other end.
  Day today;
  Traffic& traffic;
  std::size_t wasted = 0;  // Records that were forged, or the peer's own and past their quota.
  std::optional<std::chrono::days> clock;  // How far the peer's is ahead, once it has said.
};

}  // namespace waymark
