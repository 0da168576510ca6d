// Makes two replicas equal. The member who dialled leads: it walks down the branches of the key tree whose
// hashes differ, fetches what it lacks and pushes what the other lacks. The other only answers, and keeps no
// state.
#pragma once

#include <optional>
#include <vector>

#include "gossip/messages.hpp"
#include "pool/replica.hpp"

namespace waymark {

// Records that were new to the side that took them.
struct Traffic {
  std::size_t received = 0;
  std::size_t sent = 0;
};

inline std::vector<Prefix> whole_pool() {
  return {shelf_prefix(Shelf::roster), shelf_prefix(Shelf::content)};
}

class Exchange {
 public:
  // Covers the branches of `filter`, one after another.
  Exchange(Replica& replica, Traffic& traffic, std::vector<Prefix> filter = whole_pool());

  // Empty once it is over. Each request is followed by one call to `take`.
  std::optional<wire::Message> next();

  // Throws if the answer breaks the protocol.
  void take(const wire::Message& answer);

 private:
  wire::Message compare();
  wire::Message fetch();
  wire::Message push();
  void take_difference(const Prefix& prefix, const wire::Difference& difference);
  void take_records(const wire::Records& records);
  void offer(const std::vector<StoredKey>& keys);

  Replica& replica_;
  Traffic& traffic_;
  std::vector<Prefix> filter_;  // Last first.
  std::vector<Prefix> to_compare_;
  std::vector<Prefix> asked_;
  std::vector<RecordKey> to_fetch_;
  std::vector<StoredKey> to_push_;  // A heap, with the lowest row on top.
  std::vector<Record> waiting_;     // For the roster's records that make them valid.
  wire::Message::ContentCase expected_ = wire::Message::CONTENT_NOT_SET;
  int fruitless_ = 0;
};

// The other side of an exchange. Throws if the request breaks the protocol.
wire::Message answer(Replica& replica, const wire::Message& request, Traffic& traffic);

}  // namespace waymark
