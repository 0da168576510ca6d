#include "privacy/tombstones.hpp"

#include <algorithm>
#include <bit>

namespace waymark {
namespace {

constexpr std::array<std::string_view, 4> kKindNames{"page", "site", "query", "time"};

// Only a page's tombstone that starts before this covers its bookmark.
constexpr Instant kFirstVisit{Millis(1)};

std::string_view name_of(Tombstone::Kind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::int64_t site_key(std::string_view site) {
  return std::bit_cast<std::int64_t>(digest<sizeof(std::int64_t)>(site));
}

}  // namespace

Tombstone page_tombstone(PageKey page, Instant until) {
  return {Tombstone::Kind::page, static_cast<std::int64_t>(page), {Instant(), until}};
}

Tombstone visits_tombstone(PageKey page, Span span) {
  return {Tombstone::Kind::page,
          static_cast<std::int64_t>(page),
          {std::max(span.since, kFirstVisit), span.until}};
}

Tombstone site_tombstone(std::string_view site, Instant until) {
  return {Tombstone::Kind::site, site_key(site), {Instant(), until}};
}

Tombstone query_tombstone(QueryKey query, Span span) {
  return {Tombstone::Kind::query, static_cast<std::int64_t>(query), span};
}

Tombstones::Tombstones(Database& db) : db_(db) {
  std::ranges::transform(kKindNames, present_.begin(), [&](std::string_view kind) {
    return db.count("SELECT 1 FROM forgotten WHERE kind = ? LIMIT 1", kind) != 0;
  });
}

void Tombstones::add(const Tombstone& tombstone) {
  db_.run("INSERT OR IGNORE INTO forgotten (kind, subject, since, until) VALUES (?, ?, ?, ?)",
          name_of(tombstone.kind), tombstone.subject, tombstone.span.since, tombstone.span.until);
  present_.at(static_cast<std::size_t>(tombstone.kind)) = true;
}

bool Tombstones::cover(Kind kind, std::int64_t subject, std::optional<Instant> time) const {
  // From the latest start down, since a page may have a tombstone for each of its visits.
  return any(kind) &&
         db_.count(
             "SELECT 1 FROM forgotten WHERE kind = ? AND subject = ? AND since <= ? AND until > ? "
             "ORDER BY since DESC LIMIT 1",
             name_of(kind), subject, time.value_or(kEndOfTime), time.value_or(Instant())) != 0;
}

bool Tombstones::cover_time(Instant time) const { return cover(Kind::time, 0, time); }

bool Tombstones::cover_query(std::string_view query, Instant time) const {
  return any(Kind::query) && cover(Kind::query, static_cast<std::int64_t>(query_key(query)), time);
}

bool Tombstones::cover_all_but_page(const Url& url, std::optional<Instant> time) const {
  const auto site_covered = [&](const std::string& site) { return cover(Kind::site, site_key(site), time); };
  const auto query_covered = [&](QueryKey query) {
    return cover(Kind::query, static_cast<std::int64_t>(query), time);
  };
  return cover_time(time.value_or(Instant())) ||
         (any(Kind::site) && std::ranges::any_of(sites_over(url.host), site_covered)) ||
         (any(Kind::query) && std::ranges::any_of(queries_in(url.text()), query_covered));
}

bool Tombstones::cover_url(const Url& url, std::optional<Instant> time) const {
  return cover_all_but_page(url, time) ||
         (any(Kind::page) && cover(Kind::page, static_cast<std::int64_t>(page_key(url)), time));
}

bool Tombstones::name(PageKey page) const { return cover(Kind::page, static_cast<std::int64_t>(page), {}); }

bool Tombstones::name(QueryKey query) const {
  return cover(Kind::query, static_cast<std::int64_t>(query), {});
}

bool Tombstones::cover_bookmark(const Url& url, std::optional<Instant> time) const {
  return cover_all_but_page(url, time) ||
         (any(Kind::page) && db_.count("SELECT 1 FROM forgotten WHERE kind = 'page' AND subject = ? AND "
                                       "since < ? AND until > ? LIMIT 1",
                                       page_key(url), kFirstVisit, time.value_or(Instant())) != 0);
}

}  // namespace waymark
