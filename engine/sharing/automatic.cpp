#include "sharing/automatic.hpp"

#include <algorithm>

#include "privacy/landings.hpp"
#include "privacy/scope.hpp"
#include "privacy/tombstones.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;
using Kind = Prospect::Kind;

constexpr Millis kBetweenRounds = 1min;
constexpr Millis kFirstBackoff = 1min;
constexpr int kMaxDoublings = 6;
constexpr int kMaxRefusals = 6;

// Null unless the check's mark still waits, unchanged, for its public copy.
Pool* pool_awaiting(Profile& profile, const PendingCheck& check, Instant now) {
  if (profile.db().count("SELECT 1 FROM outbox WHERE id = ? AND state = 'waiting'", check.entry.id) == 0)
    return nullptr;
  for (Pool* pool : profile.pools()) {
    if (pool->id() != check.pool) continue;
    const OutboxMark entry = profile.outbox(*pool).waiting(check.entry.id);
    if (prospect_of(profile, *pool, entry, now).kind == Kind::unchecked) return pool;
  }
  return nullptr;
}

// For good: a mark that the member has seen waiting for approval does not change its mind.
void bar(Database& db, const std::string& id, const std::string& reason) {
  db.run("UPDATE outbox SET reason = ? WHERE id = ?", reason, id);
}

// So that the order of records does not tell the order of searches.
void shuffle(std::vector<OutboxMark>& marks, const Random& random) {
  for (std::size_t left = marks.size(); left > 1; --left)
    std::swap(marks[left - 1], marks[draw_below(random, left)]);
}

}  // namespace

std::variant<Objection, PublicForm> compare(const PendingCheck& check, const Comparison& comparison,
                                            const PublicCopy& copy) {
  Seen seen = comparison.seen;
  if (!comparison.text.bytes.empty()) seen.text = unpack_text(comparison.text.bytes);
  return public_form(check.entry.mark, seen, copy);
}

std::vector<OutboxMark> AutomaticSharing::review(Profile& profile, Pool& pool, Clocks now, Holds& holds,
                                                 Round& round) const {
  Database& db = profile.db();
  std::vector<OutboxMark> ripe;
  for (const auto& [id] :
       db.rows<std::string>("SELECT id FROM scopes CROSS JOIN outbox USING (pool) WHERE pool = ? AND NOT "
                            "internal AND state = 'waiting' "
                            "AND time >= since AND site = host AND search > last_visit AND reason = ''",
                            pool.id())) {
    OutboxMark entry = profile.outbox(pool).waiting(id);
    Prospect prospect = prospect_of(profile, pool, entry, now.wall);
    if (!prospect.automatic()) bar(db, id, prospect.reason);
    if (prospect.kind < Kind::unchecked) continue;
    const auto earlier = holds_.find(id);
    Hold& hold = holds[id] = earlier == holds_.end() ? Hold() : earlier->second;
    if (hold.weight != entry.mark.weight) hold.since = now.steady;
    hold.weight = entry.mark.weight;
    if (prospect.kind == Kind::unchecked) {
      const bool listed = was_listed(db, entry.mark);
      if (hold.next_try <= now.steady) round.checks.push_back({pool.id(), std::move(entry), listed});
    } else if (now.steady - hold.since >= kHoldingTime) {
      entry.mark.query = std::move(prospect.form.query);
      entry.mark.title = std::move(prospect.form.title);
      ripe.push_back(std::move(entry));
    }
  }
  return ripe;
}

AutomaticSharing::Round AutomaticSharing::round(Profile& profile, Clocks now) {
  Database& db = profile.db();
  const bool batch_due = now.steady >= next_batch_;
  if (batch_due)
    next_batch_ = now.steady + Millis(1 + draw_below(profile.random(), kLongestBatchGap.count()));
  Round round;
  Holds holds;
  for (Pool* pool : profile.pools()) {
    if (scope_of(db, pool->id()).empty()) continue;
    round.next = std::min(now.steady + kBetweenRounds, next_batch_);
    std::vector<OutboxMark> batch;
    db.transaction([&] {
      if (batch_due) Ledger(db, *pool).catch_up();
      batch = review(profile, *pool, now, holds, round);
      if (!batch_due) batch.clear();
      shuffle(batch, profile.random());
      if (!batch.empty()) profile.outbox(*pool).send(batch, Way::automatic, now.wall);
    });
    if (!batch.empty()) profile.update_levels(*pool, now.wall);
    round.sent += batch.size();
  }
  holds_ = std::move(holds);
  return round;
}

std::string AutomaticSharing::forbids(Profile& profile, const PendingCheck& check, const Url& url,
                                      Instant now) {
  const Pool* pool = pool_awaiting(profile, check, now);
  if (pool == nullptr) return "it no longer waits to be checked";
  Database& db = profile.db();
  const std::string& site = check.entry.site;
  const bool same_site = url.host == site || url.host == "www." + site || "www." + url.host == site;
  if (is_internal(db, *pool, url.host) ||
      (!same_site && std::ranges::count(scope_of(db, check.pool), ScopeHost{url.host}) == 0))
    return "it redirects to a site outside your scope";
  if (is_held_back(db, check.pool, page_key(url)))
    return "it redirects to a page whose mark you discarded or took back";
  const Tombstones tombstones(db);
  const bool barred = profile.rules().blocks(url.host) || tombstones.cover_url(url, check.entry.time) ||
                      tombstones.name(page_key(url));
  return barred ? "it redirects to a blocked or forgotten page" : "";
}

Comparison AutomaticSharing::comparison(Profile& profile, const PendingCheck& check, const Url& reached) {
  Database& db = profile.db();
  Comparison comparison{.text_row = seen_text(db, check.entry.mark.url)};
  comparison.seen.landings = landings(db, check.entry.search, page_key(check.entry.mark.url));
  // A mark names the link that the engine listed, and the text is kept under the page to which that led.
  const std::int64_t row = comparison.text_row != 0 ? comparison.text_row : seen_text(db, reached);
  comparison.text.bytes = db.value<std::string>("SELECT body FROM texts WHERE id = ?", row).value_or("");
  db.each<std::string_view, std::string_view>(
      "SELECT url, title || ' ' || snippet FROM results WHERE search = ? AND rank > 0",
      [&](std::string_view url, std::string_view words) {
        comparison.seen.results.push_back(parse_url(url).value_or(Url()));
        comparison.seen.listing.append(words).push_back('\n');
      },
      check.entry.search);
  return comparison;
}

void AutomaticSharing::note_passed(Profile& profile, const PendingCheck& check, const Comparison& comparison,
                                   const PublicForm& form, Instant now) {
  if (pool_awaiting(profile, check, now) == nullptr) return;
  if (Tombstones(profile.db()).name(query_key(form.query)))
    return bar(profile.db(), check.entry.id, "you once had what is left of this query forgotten");
  profile.db().run(
      "UPDATE outbox SET checked = ?, compared = ?, public_query = ?, public_title = ?, problem = '' WHERE "
      "id = ?",
      now, comparison.text_row, form.query, form.title, check.entry.id);
}

void AutomaticSharing::note_failed(Profile& profile, const PendingCheck& check, const Objection& objection,
                                   Instant now) {
  if (pool_awaiting(profile, check, now) != nullptr) bar(profile.db(), check.entry.id, objection.reason);
}

void AutomaticSharing::note_postponed(Profile& profile, const PendingCheck& check, const std::string& problem,
                                      bool answered, Clocks now) {
  const auto found = holds_.find(check.entry.id);
  if (found == holds_.end()) return;
  Hold& hold = found->second;
  hold.next_try = now.steady + kFirstBackoff * (1 << std::min(hold.failures++, kMaxDoublings));
  if (answered && ++hold.refusals >= kMaxRefusals) {
    note_failed(profile, check, {"the page could not be fetched: " + problem}, now.wall);
  } else {
    profile.db().run("UPDATE outbox SET problem = ? WHERE id = ?", problem, check.entry.id);
  }
}

}  // namespace waymark
