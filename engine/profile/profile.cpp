#include "profile/profile.hpp"

#include <fmt/format.h>

#include <bit>
#include <stdexcept>

#include "activity/boundary.hpp"
#include "pool/invite.hpp"
#include "privacy/erasure.hpp"
#include "ranking/mutes.hpp"
#include "text/clean.hpp"
#include "trust/habits.hpp"
#include "trust/own_expertise.hpp"

namespace waymark {
namespace {

void add_colleagues(const Pool& pool, std::vector<Colleague>& colleagues) {
  const std::map<PublicKey, Author> authors = pool.replica().authors();
  const std::vector<Member>& members = pool.roster().members();
  const std::optional<std::size_t> my_inviter = pool.me().inviter;
  std::vector<std::optional<std::size_t>> places;  // Of each member in the list; or of their inviter.
  std::map<PublicKey, std::size_t> crowds;
  for (const Member& member : members) {
    const std::optional<std::size_t> inviter = member.inviter ? places[*member.inviter] : std::nullopt;
    const auto author = authors.find(member.key);
    // Nothing of theirs has arrived yet.
    if (author == authors.end()) {
      places.push_back(inviter);
      continue;
    }
    colleagues.push_back(
        {.pool = pool.settings().name,
         .id = member_id(member.key),
         .name = member.name,
         .author = author->second.id,
         .me = member.key == pool.member(),
         .vouched = my_inviter == places.size(),
         .inviter = inviter,
         .crowd = member.crowd
                      ? std::optional(crowds.try_emplace(*member.crowd, colleagues.size()).first->second)
                      : std::nullopt,
         .levels = member.levels});
    places.emplace_back(colleagues.size() - 1);
  }
}

// The stored form of the weights that one's own marks were derived with; 0 for the defaults.
std::int64_t fingerprint(const EvidenceWeights& weights) {
  if (weights == default_weights().evidence) return 0;
  return std::bit_cast<std::int64_t>(
      digest<sizeof(std::int64_t)>(view(std::bit_cast<Bytes<sizeof weights>>(weights))));
}

}  // namespace

Profile::Profile(const std::filesystem::path& database, Random random)
    : random_(std::move(random)),
      db_(database.empty() ? ":memory:" : database),
      reader_(database.empty() ? nullptr : std::make_unique<Database>(database, Database::Access::read)),
      rules_(db_),
      ranker_(reader_ ? *reader_ : db_) {
  for (const auto& [id] : db_.rows<PoolId>("SELECT id FROM pools")) pools_.try_emplace(id, db_, id, random_);
  follow_rules();
  follow_searches();
  ranker_.mute(read_mutes(db_));
  absorb();
  settle();
  // The last agent may have been killed between an erasure and its scrub.
  scrubbed_ = database.empty();
}

std::vector<Fate> Profile::record(const Source& source, std::span<const Event> events, Change kind) {
  Logged logged;
  revise(kind, [&] {
    logged = log_events(db_, rules_, source, events);
    return std::move(logged.touched);
  });
  return std::move(logged.fates);
}

std::vector<Fate> Profile::keep(std::span<const PageText> pages) {
  std::vector<Fate> fates;
  change(Change::ordinary, [&] {
    const Tombstones tombstones(db_);
    for (const PageText& page : pages) {
      const bool barred = rules_.blocks(page.url.host) || tombstones.cover_url(page.url, page.time) ||
                          (page.time && *page.time < rules_.horizon().texts);
      fates.push_back(barred ? Fate::dropped : keep_text(db_, page) ? Fate::stored : Fate::repeated);
    }
  });
  return fates;
}

std::vector<Fate> Profile::keep(std::span<const Bookmark> bookmarks) {
  std::vector<Fate> fates;
  change(Change::ordinary, [&] {
    const Tombstones tombstones(db_);
    for (const Bookmark& bookmark : bookmarks) {
      const bool barred =
          rules_.blocks(bookmark.url.host) || tombstones.cover_bookmark(bookmark.url, bookmark.time);
      fates.push_back(barred ? Fate::dropped : keep_bookmark(db_, bookmark) ? Fate::stored : Fate::repeated);
    }
  });
  return fates;
}

void Profile::change(Change kind, const std::function<void()>& work) {
  std::vector<PageId> gone;
  db_.transaction([&] {
    work();
    gone = refresh_pages(db_, kind);
  });
  retired_.insert(retired_.end(), gone.begin(), gone.end());
  listener_();
}

void Profile::revise(Change kind, const std::function<std::set<SearchId>()>& work) {
  std::vector<WithdrawnMark> withdrawn;
  revise(kind, withdrawn, work);
}

void Profile::revise(Change kind, std::vector<WithdrawnMark>& withdrawn,
                     const std::function<std::set<SearchId>()>& work) {
  const std::vector<Pool*> joined = pools();
  bool touched = kind == Change::erasure;
  change(kind, [&] {
    for (const SearchId search : settle_sessions(db_, work())) {
      touched = true;
      // An erasure may have taken the outbox entry that stood for this search too.
      if (!derive_own_marks(db_, search, weights_.evidence, withdrawn) && kind != Change::erasure) continue;
      for (Pool* pool : joined) outbox(*pool).follow(search);
    }
  });
  unsettled_ |= ranker_.catch_up(withdrawn);
  if (touched) follow_searches();
}

void Profile::follow_searches() { ranker_.follow(searches_before(db_, {.time = kEndOfTime}, kLookBack)); }

void Profile::follow_rules() { ranker_.follow(rules_.sites(), read_preferences(db_)); }

void Profile::correct(const std::vector<Event>& events) {
  const std::vector<Fate> fates = record({"corrections", true}, events);
  settle();
  if (std::ranges::count(fates, Fate::dropped) != 0)
    throw std::invalid_argument("that page or search is on a blocked site, or has been forgotten");
}

void Profile::set_weights(const Weights& weights) {
  weights_ = weights;
  ranker_.set_weights(weights);
  const std::int64_t wanted = fingerprint(weights.evidence);
  if (db_.count("SELECT weights FROM derivation") != wanted) {
    revise(Change::ordinary, [&] {
      db_.run("DELETE FROM derivation");
      db_.run("INSERT INTO derivation (weights) VALUES (?)", wanted);
      std::set<SearchId> all;
      db_.each<SearchId>("SELECT id FROM shown_searches", [&](SearchId search) { all.insert(search); });
      return all;
    });
  }
  unsettled_ = true;
  settle();
}

Erased Profile::erase(const Selection& selection, Instant now) {
  Erasure erasure;
  std::vector<WithdrawnMark> withdrawn;
  revise(Change::erasure, withdrawn, [&] {
    erasure = find_erasure(db_, selection);
    for (const auto& [pool, marks] : erasure.shared) pools_.at(pool).retract(marks, now);
    return erase_rows(db_, selection, erasure, now, withdrawn);
  });
  scrubbed_ = false;
  absorb();
  for (const auto& [pool, marks] : erasure.shared) update_levels(pools_.at(pool), now);
  settle();
  return erasure.counts;
}

bool Profile::scrub() {
  scrubbed_ = scrubbed_ || db_.checkpoint();
  return scrubbed_;
}

void Profile::set_blocked(const std::string& site, bool blocked) {
  rules_.set_blocked(site, blocked);
  follow_rules();
  db_.transaction([&] {
    for (Pool* pool : pools()) outbox(*pool).drop_blocked_sites();
  });
}

void Profile::follow_mutes() {
  ranker_.mute(read_mutes(db_));
  unsettled_ = true;
  settle();
}

std::vector<Pool*> Profile::memberships() {
  std::vector<Pool*> joined;
  for (auto& [id, pool] : pools_) {
    if (pool.settings().joined) joined.push_back(&pool);
  }
  return joined;
}

std::vector<Pool*> Profile::pools() {
  std::vector<Pool*> present = memberships();
  std::erase_if(present, [](const Pool* pool) { return pool->membership() != Membership::member; });
  return present;
}

Pool& Profile::pool(std::string_view name) {
  const std::vector<Pool*> choices = name.empty() && !pools().empty() ? pools() : memberships();
  if (choices.empty()) {
    throw std::invalid_argument(
        "you are in no pool; `waymark pool create` or `waymark pool join` comes first");
  }
  std::vector<std::string> names;
  for (Pool* pool : choices) {
    if (name.empty() ? choices.size() == 1 : pool->settings().name == clean_text(name)) return *pool;
    names.push_back(pool->settings().name);
  }
  throw std::invalid_argument(
      name.empty() ? fmt::format("you are in several pools; name one with --pool: {}", fmt::join(names, ", "))
                   : fmt::format("no pool is named \"{}\"; you are in: {}", clean_text(name, kMaxNameBytes),
                                 fmt::join(names, ", ")));
}

Pool& Profile::prepare_pool() {
  const PoolId id = Pool::reserve(db_, std::nullopt, std::nullopt, random_);
  return pools_.try_emplace(id, db_, id, random_).first->second;
}

Pool& Profile::prepare_pool(const Invite& invite) {
  for (Pool* pool : pools()) {
    if (pool->replica().pool() == invite.pool) return *pool;
  }
  const auto linked = invite.kind == InvitationKind::device ? std::optional(invite.inviter) : std::nullopt;
  const PoolId id = Pool::reserve(db_, invite.pool, linked, random_);
  return pools_.try_emplace(id, db_, id, random_).first->second;
}

void Profile::enter(Pool& pool, PoolSettings settings, Instant now, bool open) {
  for (Pool* former : memberships()) {
    if (former->settings().name != settings.name) continue;
    PoolSettings renamed = former->settings();
    renamed.name += fmt::format(" (former {})", static_cast<std::int64_t>(former->id()));
    former->save(std::move(renamed));
  }
  settings.joined = now;
  pool.save(std::move(settings));
  if (open && pool.roster().is_open() && !pool.is_linked()) pool.agree(now);
  pool.announce(now);
  settle();
}

void Profile::abandon(Pool& pool) {
  db_.run("DELETE FROM pools WHERE id = ?", pool.id());
  pools_.erase(pool.id());
}

void Profile::approve(Pool& pool, std::span<const std::string> ids, Instant now) {
  db_.transaction([&] { outbox(pool).approve(ids, now); });
  update_levels(pool, now);
}

void Profile::retract(Pool& pool, const std::vector<RecordKey>& marks, Instant now) {
  pool.retract(marks, now);
  absorb();
  settle();
}

void Profile::update_levels(Pool& pool, Instant now) {
  PoolSettings settings = pool.settings();
  const Habits habits = read_habits(db_, outbox(pool).shared_searches(kExpertiseSearches));
  settings.levels.experience = coarse_level(experience(habits));
  settings.levels.competence = coarse_level(competence(habits));
  if (settings.levels == pool.settings().levels) return;
  pool.save(std::move(settings));
  pool.announce(now);
}

// One who has joined again can pass on what their former self could deliver to nobody.
void Profile::hand_over(Replica& former) {
  constexpr std::size_t kRecordsPerTurn = 1024;
  for (Pool* pool : pools()) {
    if (pool->replica().pool() != former.pool()) continue;
    while (former.has_undelivered()) {
      const Undelivered undelivered = former.undelivered(kRecordsPerTurn);
      std::vector<Record> records;
      records.reserve(undelivered.records.size());
      for (const std::string& bytes : undelivered.records)
        records.push_back(reread_record(former.pool(), bytes).value_or(Record()));
      pool->replica().add(records);
      former.set_delivered(undelivered.last_row);
    }
  }
}

void Profile::absorb() {
  for (auto& [id, pool] : pools_) {
    if (pool.replica().has_undelivered()) hand_over(pool.replica());
  }
  bool erased = false;
  for (auto& [id, pool] : pools_) {
    Retracted retracted = pool.replica().take_retracted();
    erased |= retracted.records != 0;
    unsettled_ |= !retracted.marks.empty();
    ranker_.drop(std::move(retracted.marks));
  }
  unsettled_ |= ranker_.catch_up({});
  if (!erased) return;
  scrubbed_ = false;
  if (!scrub()) listener_();
}

void Profile::settle() {
  const std::vector<Pool*> joined = pools();
  std::uint64_t rosters = 0;
  Day today;  // As the members agree on it, which one wrong clock does not move.
  for (const Pool* pool : memberships()) {
    rosters += pool->roster().version();
    today = std::max(today, pool->replica().horizon());
  }
  if (!unsettled_ && rosters == settled_rosters_ && today == settled_day_) return;
  std::vector<Colleague> colleagues;
  for (const Pool* pool : joined) add_colleagues(*pool, colleagues);
  ranker_.weigh(std::move(colleagues), today);
  settled_day_ = today;
  unsettled_ = false;
  settled_rosters_ = rosters;
}

}  // namespace waymark
