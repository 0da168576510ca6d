// Marks that wait for a member's yes. An entry's id stands for its query, URL, title and verdict: if any of
// them changes it gets a new one, so an approval never covers text that was not seen.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "activity/event.hpp"
#include "pool/pool.hpp"
#include "privacy/recording.hpp"

namespace waymark {

struct OutboxMark {
  std::string id;
  Instant time;
  std::string site;
  Mark mark;
};

// A view of one pool's outbox. Its callers hold a transaction to change it.
class Outbox {
 public:
  Outbox(Database& db, Pool& pool, const RecordingRules& rules, const Random& random)
      : db_(db), pool_(pool), rules_(rules), random_(random) {}

  // Follows a change in a search's own marks. Imported searches and those from before joining stay out,
  // unless `add_since` has brought them in.
  void follow(SearchId search);

  // Returns how many entries it added.
  std::int64_t add_since(Instant since);

  // Newest first. An empty `site` is any.
  std::vector<OutboxMark> list(const std::string& site, std::size_t offset, std::size_t limit) const;
  std::int64_t count(const std::string& site = "") const;

  // The only way in which a mark becomes a record. Both throw if an id is not waiting.
  void approve(std::span<const std::string> ids, Instant now);
  void discard(std::span<const std::string> ids);

  void drop_blocked_sites();

  // The latest searches that have had a mark shared.
  std::vector<SearchId> shared_searches(std::size_t limit) const;

 private:
  void propose(SearchId search);
  OutboxMark waiting(const std::string& id) const;

  Database& db_;
  Pool& pool_;
  const RecordingRules& rules_;
  const Random& random_;
};

}  // namespace waymark
