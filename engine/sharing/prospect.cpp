#include "sharing/prospect.hpp"

#include <algorithm>

#include "privacy/landings.hpp"
#include "privacy/scope.hpp"
#include "privacy/screen.hpp"
#include "privacy/tombstones.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;
using Kind = Prospect::Kind;

constexpr Millis kLongestWait = std::chrono::days(7);
// A page may stop being public.
constexpr Millis kCheckLifetime = 24h;
constexpr Millis kClockTolerance = 24h;

// The entry has to be what a visible search in this member's browser says now.
const char* doubt_about_origin(Database& db, const Pool& pool, const OutboxMark& entry) {
  const Mark& mark = entry.mark;
  if (db.count("SELECT 1 FROM own_marks WHERE search = ? AND url = ? AND found_by IS NOT NULL", entry.search,
               mark.url.text()) != 0)
    return "it was a later query that led to the page";
  const auto row = db.row<bool, bool>(
      "SELECT imported, s.time >= since AND s.id > last_visit FROM shown_searches AS s JOIN visits USING "
      "(id) "
      "JOIN sources ON sources.id = source JOIN own_marks AS m ON m.search = s.id, scopes "
      "WHERE s.id = ? AND query = ? AND m.url = ? AND m.title = ? AND weight = ? AND pool = ? AND host = ?",
      entry.search, mark.query, mark.url.text(), mark.title, mark.weight, pool.id(), entry.site);
  if (!row) return "its search has changed or is hidden";
  const auto [imported, covered] = *row;
  if (imported) return "it comes from an import";
  return covered && entry.time >= pool.settings().joined
             ? nullptr
             : "its search is from before the site entered your scope";
}

const char* doubt_about_history(Profile& profile, const Pool& pool, const OutboxMark& entry, Instant now) {
  Database& db = profile.db();
  if (const char* doubt = doubt_about_origin(db, pool, entry)) return doubt;
  if (profile.rules().blocks(entry.site)) return "the site is blocked";
  if (profile.rules().paused_at(entry.time)) return "its search was made during a pause";
  if (now - entry.time > kLongestWait) return "it has waited for over 7 days";
  if (entry.time - now > kClockTolerance) return "its search is dated in the future";
  const PageKey page = page_key(entry.mark.url);
  std::set<PageKey> pages = landings(db, entry.search, page);
  pages.insert(page);
  if (std::ranges::any_of(pages, [&](PageKey one) { return is_held_back(db, pool.id(), one); }))
    return "you discarded or took back a mark for this page";
  const Tombstones tombstones(db);
  if (std::ranges::any_of(pages, [&](PageKey one) { return tombstones.name(one); }) ||
      tombstones.cover_url(entry.mark.url, entry.time) || tombstones.name(query_key(entry.mark.query)))
    return "you once had this page or query forgotten";
  return nullptr;
}

Prospect by_checks(Database& db, const OutboxMark& entry, Instant now) {
  Prospect prospect;
  db.each<std::string, std::optional<Instant>, std::int64_t, std::string, std::string, std::string>(
      "SELECT reason, checked, compared, public_query, public_title, problem FROM outbox WHERE id = ?",
      [&](std::string reason, std::optional<Instant> checked, std::int64_t compared, std::string query,
          std::string title, const std::string& problem) {
        if (!reason.empty()) {
          prospect = {Kind::barred, std::move(reason)};
        } else if (!checked || abs(now - *checked) > kCheckLifetime ||
                   compared != seen_text(db, entry.mark.url)) {
          prospect = {Kind::unchecked,
                      problem.empty() ? "" : "the page could not be fetched yet: " + problem};
        } else if (Tombstones(db).name(query_key(query))) {
          prospect = {Kind::barred, "you once had what is left of this query forgotten"};
        } else {
          prospect = {Kind::checked, "", {std::move(query), std::move(title)}};
        }
      },
      entry.id);
  return prospect;
}

}  // namespace

bool was_listed(Database& db, const Mark& mark) {
  return db.count(
             "SELECT 1 FROM own_marks AS m CROSS JOIN searches AS s ON s.id = m.search "
             "CROSS JOIN results AS r ON r.search = s.id CROSS JOIN visits AS v ON v.id = s.id "
             "JOIN sources ON sources.id = source "
             "WHERE m.page = ? AND query = ? AND r.url = ? AND rank > 0 AND NOT imported LIMIT 1",
             page_key(mark.url), mark.query, mark.url.text()) != 0;
}

std::vector<std::string> flags_of(Database& db, const Mark& mark) {
  const bool internal = is_named_internal(db, mark.url.host);
  // An intranet's engine lists private pages too, so a listing counts only on a site taken for public.
  const bool in_scope =
      !internal && db.count("SELECT 1 FROM scopes WHERE host = ? LIMIT 1", mark.url.host) != 0;
  return screen(mark.query, mark.url, mark.title, internal, in_scope && was_listed(db, mark));
}

bool is_internal(Database& db, const Pool& pool, const std::string& host) {
  return is_named_internal(db, host) || is_proposed_internal(pool, host);
}

std::int64_t seen_text(Database& db, const Url& url) {
  return db.count("SELECT id FROM texts WHERE page = ? AND origin = 'browser'", page_key(url));
}

Prospect prospect_of(Profile& profile, const Pool& pool, const OutboxMark& entry, Instant now) {
  Database& db = profile.db();
  if (pool.membership() != Membership::member) return {Kind::barred, "you are no longer a member"};
  if (is_internal(db, pool, entry.site)) return {Kind::barred, "the site is internal"};
  if (db.count("SELECT 1 FROM scopes WHERE pool = ? AND host = ?", pool.id(), entry.site) == 0)
    return {is_private_host(entry.site) ? Kind::barred : Kind::out_of_scope, "the site is not in your scope"};
  if (const char* doubt = doubt_about_history(profile, pool, entry, now)) return {Kind::barred, doubt};
  if (!flags_of(db, entry.mark).empty()) return {Kind::barred, "it looks private"};
  if (!entry.mark.url.fragment.empty()) return {Kind::barred, "only a script can show the page"};
  Prospect prospect = by_checks(db, entry, now);
  if (!prospect.automatic()) return prospect;
  if (!pool.may_share())
    return {Kind::postponed, "the pool has been opened, and you have not agreed to that"};
  return profile.rules().paused() ? Prospect{Kind::postponed, "Waymark is paused"} : prospect;
}

}  // namespace waymark
