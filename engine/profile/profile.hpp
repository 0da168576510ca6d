// One person's Waymark: it carries each change from the activity log through marks and the outbox to the
// pools and the ranking. One thread at a time may use it; `ranker().rank` is the exception.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>

#include "activity/log.hpp"
#include "pages/bookmarks.hpp"
#include "pages/catalog.hpp"
#include "pages/texts.hpp"
#include "privacy/outbox.hpp"
#include "ranking/ranker.hpp"

namespace waymark {

struct Erased;
struct Invite;
struct Selection;

class Profile {
 public:
  // An empty path makes a profile in memory, for one thread.
  Profile(const std::filesystem::path& database, Random random);

  Database& db() { return db_; }
  RecordingRules& rules() { return rules_; }
  const Ranker& ranker() const { return ranker_; }
  const Random& random() const { return random_; }

  // All or none, and on disk when it returns.
  std::vector<Fate> record(const Source& source, std::span<const Event> events,
                           Change kind = Change::ordinary);
  std::vector<Fate> keep(std::span<const PageText> pages);
  std::vector<Fate> keep(std::span<const Bookmark> bookmarks);

  // A transaction that may touch visits, events, marks, texts or bookmarks. Not inside another.
  void change(Change kind, const std::function<void()>& work);
  // The rows of `pages` that have gone since the last call, for the index.
  std::vector<PageId> take_retired() { return std::exchange(retired_, {}); }

  // Called after each change, and whenever `scrub` is due, by the thread that uses the profile.
  void on_change(std::function<void()> listener) { listener_ = std::move(listener); }

  // Erases a selection from the tables and the ranking, and retracts its marks. Its bytes are in the files
  // until the index has caught up and `scrub` has succeeded.
  Erased erase(const Selection& selection, Instant now);
  // Empties the journal, if it may hold something erased. False if a reader is in the way.
  bool scrub();
  // A change to what searches' marks rest on. `work` returns those searches.
  void revise(Change kind, const std::function<std::set<SearchId>()>& work);

  // Records what the user has said outright, also during a pause.
  void correct(const std::vector<Event>& events);

  const Weights& weights() const { return weights_; }
  // Derives one's marks again, if they rest on other weights.
  void set_weights(const Weights& weights);
  // To be called after a change to the preferences for sites.
  void follow_rules();

  void set_blocked(const std::string& site, bool blocked);

  // To be called after a change to who or what is muted.
  void follow_mutes();

  // The pools of which one is a member; and those too that one has left or been removed from.
  std::vector<Pool*> pools();
  std::vector<Pool*> memberships();
  // By name, former ones included. An empty name stands for the only one. Throws, listing the choices.
  Pool& pool(std::string_view name);
  // A pool to be founded. References to pools stay valid.
  Pool& prepare_pool();
  // The invitation's pool: one's membership of it, or else one to be made.
  Pool& prepare_pool(const Invite& invite);
  // Completes either, once the roster has this device. `open` says that one was told that the pool is.
  void enter(Pool& pool, PoolSettings settings, Instant now, bool open = false);
  // Erases one that could not be founded, and with it the reference.
  void abandon(Pool& pool);

  Outbox outbox(Pool& pool) { return {db_, pool, rules_, random_}; }
  void approve(Pool& pool, std::span<const std::string> ids, Instant now);
  // Erases one's own marks from the pool.
  void retract(Pool& pool, const std::vector<RecordKey>& marks, Instant now);
  // To be called after marks have been shared.
  void update_levels(Pool& pool, Instant now);

  // Makes records that have reached a replica count in ranking. Trust takes a pass over all marks, so it
  // waits for `settle`, which a caller may put off while more are on their way.
  void absorb();
  void settle();

 private:
  void revise(Change kind, std::vector<WithdrawnMark>& withdrawn,
              const std::function<std::set<SearchId>()>& work);

  void follow_searches();
  void hand_over(Replica& former);

  Random random_;
  Database db_;
  std::unique_ptr<Database> reader_;
  RecordingRules rules_;
  Weights weights_ = default_weights();
  Ranker ranker_;
  std::map<PoolId, Pool> pools_;
  std::vector<PageId> retired_;
  std::function<void()> listener_ = [] {};
  bool scrubbed_ = true;
  bool unsettled_ = false;
  std::uint64_t settled_rosters_ = 0;
  Day settled_day_;
};

}  // namespace waymark
