// Makes two replicas equal. The member who dialled leads: it walks down the branches of the key tree whose
// hashes differ, fetches what it lacks and pushes what the other lacks.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "gossip/meeting.hpp"

namespace waymark {

inline std::vector<Prefix> whole_pool() {
  return {shelf_prefix(Shelf::roster), shelf_prefix(Shelf::retractions), shelf_prefix(Shelf::content)};
}

class Exchange {
 public:
  // Covers the branches of `filter`, one after another.
  explicit Exchange(const Meeting& meeting, std::vector<Prefix> filter = whole_pool());

  // Empty once it is over. Each request is followed by one call to `take`. Both throw if the other member
  // breaks the protocol, or if neither may hear the other.
  std::optional<wire::Message> next();
  void take(const wire::Message& answer);

  Meeting& meeting() { return meeting_; }

 private:
  enum class Stage : std::uint8_t { unmet, reconciling, parting, over };

  std::optional<wire::Message> reconcile();
  std::optional<wire::Message> part();
  wire::Message compare();
  wire::Message fetch();
  wire::Message push();
  void take_greeting(const wire::Hello& greeting);
  void take_differences(const wire::Differences& differences);
  void take_difference(const Prefix& prefix, const wire::Difference& difference);
  void take_records(const wire::Records& records);
  void offer(const std::vector<StoredKey>& keys);
  bool has_expired(const RecordKey& key) const;

  Meeting meeting_;
  bool peer_was_known_;  // A newcomer has no roster yet.
  Stage stage_ = Stage::unmet;
  wire::Message::ContentCase expected_ = wire::Message::CONTENT_NOT_SET;
  int fruitless_ = 0;
  int waits_ = 0;  // Round trips spent on letting other exchanges bring records.
  Day horizon_;    // The later of the two.

  std::vector<Prefix> filter_;  // Last first, as is the next.
  std::vector<Prefix> to_compare_;
  std::vector<Prefix> asked_;
  std::deque<RecordKey> to_fetch_;
  std::vector<StoredKey> to_push_;  // A heap, with the lowest row on top.
  std::vector<Record> waiting_;     // For the roster's records that they rest on.

  struct Pass {
    bool over_roster = true;
    int pushes = 0;
    std::size_t stored = 0;
  } pass_;

  bool said_farewell_ = false;
  std::uint64_t receipt_ = 0;
};

}  // namespace waymark
