// The table `forgotten`, which keeps an import, an older export or a late event from bringing back what was
// erased. A tombstone holds a hash and a span of time, so what happens afterwards is recorded as usual.
#pragma once

#include <array>
#include <optional>

#include "privacy/subjects.hpp"
#include "store/database.hpp"

namespace waymark {

struct Span {
  Instant since;
  Instant until;  // The first instant that it does not cover.

  bool has(Instant time) const { return since <= time && time < until; }
};

struct Tombstone {
  enum class Kind : std::uint8_t { page, site, query, time };
  Kind kind = Kind::time;
  std::int64_t subject = 0;
  Span span;
};

// The page with its bookmark, ever since.
Tombstone page_tombstone(PageKey page, Instant until);
// Its visits and text, but not its bookmark.
Tombstone visits_tombstone(PageKey page, Span span);
Tombstone site_tombstone(std::string_view site, Instant until);
Tombstone query_tombstone(QueryKey query, Span span);

// A view for the length of one transaction.
class Tombstones {
 public:
  explicit Tombstones(Database& db);

  void add(const Tombstone& tombstone);

  bool cover_time(Instant time) const;
  bool cover_query(std::string_view query, Instant time) const;
  // What has no time is covered by any tombstone of its page or site.
  bool cover_url(const Url& url, std::optional<Instant> time) const;
  bool cover_bookmark(const Url& url, std::optional<Instant> time) const;
  // Whether this very page or query was forgotten, at whatever time.
  bool name(PageKey page) const;
  bool name(QueryKey query) const;

 private:
  using Kind = Tombstone::Kind;
  bool any(Kind kind) const { return present_.at(static_cast<std::size_t>(kind)); }
  bool cover(Kind kind, std::int64_t subject, std::optional<Instant> time) const;
  bool cover_all_but_page(const Url& url, std::optional<Instant> time) const;

  Database& db_;
  std::array<bool, 4> present_{};  // By kind. Most profiles have none, and should not pay for hashing.
};

}  // namespace waymark
