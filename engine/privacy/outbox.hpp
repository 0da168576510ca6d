// Marks that have not left. An entry's id stands for its query, URL, title and verdict: if any of
// them changes it gets a new one, so an approval never covers text that was not seen.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "activity/event.hpp"
#include "pool/pool.hpp"
#include "privacy/ledger.hpp"
#include "privacy/recording.hpp"

namespace waymark {

struct OutboxMark {
  std::string id;
  Instant time;
  std::string site;
  Mark mark;
  SearchId search{};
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

  // These three throw if an id is not waiting.
  OutboxMark waiting(const std::string& id) const;
  void approve(std::span<const std::string> ids, Instant now);
  void discard(std::span<const std::string> ids);

  // Shares a page under typed keywords. Both throw if its site is blocked, or the same is shared already.
  void check_shareable(const Mark& mark) const;
  void share(const Mark& mark, Instant now);

  // The only way in which a mark becomes a record: each entry leaves as given here, and enters the ledger.
  void send(std::span<const OutboxMark> entries, Way way, Instant now);

  void drop_blocked_sites();

  // The latest searches that have a mark shared.
  std::vector<SearchId> shared_searches(std::size_t limit) const;

 private:
  void propose(SearchId search);
  std::string new_id() const { return to_hex(view(draw<6>(random_))); }

  Database& db_;
  Pool& pool_;
  const RecordingRules& rules_;
  const Random& random_;
};

}  // namespace waymark
