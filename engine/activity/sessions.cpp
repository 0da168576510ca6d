#include "activity/sessions.hpp"

#include <algorithm>
#include <map>

#include "activity/boundary.hpp"
#include "activity/trail.hpp"

namespace waymark {
namespace {

template <class... Arguments>
std::optional<SearchRow> find(Database& db, Sql sql, const Arguments&... arguments) {
  const auto row = db.row<SearchId, Instant, std::string, bool>(sql, arguments...);
  return row ? std::optional(std::make_from_tuple<SearchRow>(*row)) : std::nullopt;
}

// Each is two index seeks: a comparison of (time, id) pairs would scan all the searches of one instant.
std::optional<SearchRow> search_before(Database& db, const SearchRow& from) {
  return find(db,
              "SELECT id, time, query, opens_session FROM shown_searches WHERE id = coalesce("
              "(SELECT id FROM shown_searches WHERE time = ?1 AND id < ?2 ORDER BY id DESC LIMIT 1), "
              "(SELECT id FROM shown_searches WHERE time < ?1 ORDER BY time DESC, id DESC LIMIT 1))",
              from.time, from.id);
}

Ties read_ties(Database& db, const SearchRow& previous, const SearchRow& search) {
  Ties ties;
  ties.shared_results = db.value<double>(
                              "SELECT coalesce(avg(url IN (SELECT url FROM results WHERE search = ?2)), 0) "
                              "FROM results WHERE search = ?1 AND rank > 0",
                              search.id, previous.id)
                            .value_or(0);
  const auto [parent, same_tab] =
      db.row<std::optional<VisitId>, bool>(
            "SELECT v.parent, v.tab = p.tab AND v.source = p.source FROM visits AS v, visits AS p "
            "WHERE v.id = ? AND p.id = ?",
            search.id, previous.id)
          .value_or(std::tuple<std::optional<VisitId>, bool>());
  ties.chained = same_tab || (parent && search_behind(db, *parent) == previous.id);
  if (search.time - previous.time <= kRecent) return ties;
  for (const Reading& reading : read_trail(db, previous.id).readings) {
    if (reading.seconds && reading.last_active <= search.time)
      ties.reading = std::max(ties.reading, reading.last_active - previous.time);
  }
  return ties;
}

bool decide(Database& db, const SearchRow& search) {
  std::optional<SearchRow> row = search_before(db, search);
  if (!row) return true;
  if (const auto said =
          db.value<bool>("SELECT type = 'split' FROM events WHERE visit = ? AND type IN ('split', 'join') "
                         "ORDER BY time DESC, id DESC LIMIT 1",
                         search.id))
    return *said;
  const Ties ties = read_ties(db, *row, search);
  std::vector<TypedQuery> earlier;
  while (row) {
    earlier.push_back({row->time, Wording(row->query)});
    row = earlier.size() < kLookBack && search.time - row->time <= kRecent ? search_before(db, *row)
                                                                           : std::nullopt;
  }
  return opens_session({search.time, Wording(search.query)}, earlier, ties);
}

// The one before it, whose session it may end or continue; and those that either's pages are credited to.
void add_dependants(Database& db, const SearchRow& search, std::set<SearchId>& affected) {
  std::optional<SearchRow> row = search_before(db, search);
  for (std::size_t count = 0; row && count <= kCreditedQueries; ++count) {
    affected.insert(row->id);
    row = row->opens ? std::nullopt : search_before(db, *row);
  }
}

}  // namespace

std::optional<SearchRow> search_at(Database& db, SearchId id) {
  return find(db, "SELECT id, time, query, opens_session FROM shown_searches WHERE id = ?", id);
}

std::vector<SearchRow> searches_before(Database& db, const SearchRow& from, std::size_t limit) {
  std::vector<SearchRow> rows;
  for (auto row = search_before(db, from); row && rows.size() < limit; row = search_before(db, rows.back()))
    rows.push_back(*std::move(row));
  return rows;
}

std::optional<SearchRow> search_after(Database& db, const SearchRow& from) {
  return find(db,
              "SELECT id, time, query, opens_session FROM shown_searches WHERE id = coalesce("
              "(SELECT id FROM shown_searches WHERE time = ?1 AND id > ?2 ORDER BY id LIMIT 1), "
              "(SELECT id FROM shown_searches WHERE time > ?1 ORDER BY time, id LIMIT 1))",
              from.time, from.id);
}

std::set<SearchId> settle_sessions(Database& db, const std::set<SearchId>& touched) {
  std::map<SearchId, SearchRow> doubtful;
  for (const SearchId id : touched) {
    std::optional<SearchRow> row = search_at(db, id);
    // A search may have gone from between this one and the next, so the next's hour counts.
    Instant until = kEndOfTime;
    for (std::size_t count = 0; row && count <= kLookBack + 1 && row->time <= until; ++count) {
      if (count > 0 && touched.contains(row->id)) break;
      if (count == 1) until = row->time + kRecent;
      row = search_after(db, doubtful.try_emplace(row->id, *row).first->second);
    }
  }
  std::vector<const SearchRow*> changed;
  for (const auto& [id, row] : doubtful) {
    const bool opens = decide(db, row);
    if (opens != row.opens) db.run("UPDATE searches SET opens_session = ? WHERE id = ?", opens, id);
    if (opens != row.opens || touched.contains(id)) changed.push_back(&row);
  }
  std::set<SearchId> affected = touched;
  for (const SearchRow* row : changed) add_dependants(db, *row, affected);
  return affected;
}

std::optional<SearchId> beside_gap(Database& db, SearchId gone, Instant time) {
  const SearchRow gap{gone, time};
  std::optional<SearchRow> neighbour = search_before(db, gap);
  if (!neighbour) neighbour = search_after(db, gap);
  return neighbour ? std::optional(neighbour->id) : std::nullopt;
}

bool ends_session(Database& db, SearchId search) {
  const std::optional<SearchRow> row = search_at(db, search);
  const std::optional<SearchRow> next = row ? search_after(db, *row) : std::nullopt;
  return !next || next->opens;
}

std::vector<Session> list_sessions(Database& db, Instant since, std::size_t offset, std::size_t limit) {
  std::vector<Session> sessions;
  for (const auto& [first] :
       db.rows<SearchId>("SELECT id FROM shown_searches WHERE opens_session AND time >= ? "
                         "ORDER BY time DESC, id DESC LIMIT ? OFFSET ?",
                         since, limit, offset)) {
    Session& session = sessions.emplace_back();
    for (auto row = search_at(db, first); row && (session.empty() || !row->opens);
         row = search_after(db, *row))
      session.push_back(*row);
  }
  return sessions;
}

std::int64_t count_sessions(Database& db, Instant since) {
  return db.count("SELECT count(*) FROM shown_searches WHERE opens_session AND time >= ?", since);
}

}  // namespace waymark
