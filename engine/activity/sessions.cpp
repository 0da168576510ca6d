#include "activity/sessions.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "text/words.hpp"

namespace waymark {
namespace {

// A logistic regression, fitted to the sessions of Hagen et al. (2013) and Gayo-Avello (2009).
constexpr double kBias = -2.33;
constexpr double kPerLogGap = 0.78;
constexpr double kPerOverlap = -4.1;
constexpr double kGapUnitSeconds = 10;

std::vector<std::uint32_t> trigrams(std::string_view query) {
  std::vector<std::uint32_t> grams;
  for (const std::string& word : split_words(query)) {
    std::uint32_t window = ' ';
    for (std::size_t at = 0; at <= word.size(); ++at) {
      window = (window << 8 | static_cast<unsigned char>(at < word.size() ? word[at] : ' ')) & 0xffffff;
      if (at > 0) grams.push_back(window);
    }
  }
  std::ranges::sort(grams);
  grams.erase(std::unique(grams.begin(), grams.end()), grams.end());
  return grams;
}

// The share of the shorter query's trigrams that the other has too.
double overlap(std::string_view first, std::string_view second) {
  const auto a = trigrams(first);
  const auto b = trigrams(second);
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.empty()
             ? 0
             : static_cast<double>(shared.size()) / static_cast<double>(std::min(a.size(), b.size()));
}

struct Row {
  SearchId id{};
  Instant time;
  std::string query;
  bool opens = false;
};

template <class... Arguments>
std::optional<Row> find(Database& db, Sql sql, const Arguments&... arguments) {
  const auto row = db.row<SearchId, Instant, std::string, bool>(sql, arguments...);
  return row ? std::optional(std::make_from_tuple<Row>(*row)) : std::nullopt;
}

std::optional<Row> at(Database& db, SearchId id) {
  return find(db, "SELECT id, time, query, opens_session FROM shown_searches WHERE id = ?", id);
}

// Each is two index seeks: a comparison of (time, id) pairs would scan all the searches of one instant.
std::optional<Row> before(Database& db, const Row& row) {
  return find(db,
              "SELECT id, time, query, opens_session FROM shown_searches WHERE id = coalesce("
              "(SELECT id FROM shown_searches WHERE time = ?1 AND id < ?2 ORDER BY id DESC LIMIT 1), "
              "(SELECT id FROM shown_searches WHERE time < ?1 ORDER BY time DESC, id DESC LIMIT 1))",
              row.time, row.id);
}

std::optional<Row> after(Database& db, const Row& row) {
  return find(db,
              "SELECT id, time, query, opens_session FROM shown_searches WHERE id = coalesce("
              "(SELECT id FROM shown_searches WHERE time = ?1 AND id > ?2 ORDER BY id LIMIT 1), "
              "(SELECT id FROM shown_searches WHERE time > ?1 ORDER BY time, id LIMIT 1))",
              row.time, row.id);
}

void decide(Database& db, const std::optional<Row>& previous, const Row& row) {
  const bool opens = !previous || opens_session(previous->query, row.query, row.time - previous->time);
  if (opens != row.opens) db.run("UPDATE searches SET opens_session = ? WHERE id = ?", opens, row.id);
}

}  // namespace

bool opens_session(std::string_view previous_query, std::string_view query, Millis gap) {
  return kBias + kPerLogGap * std::log1p(seconds_of(gap) / kGapUnitSeconds) +
             kPerOverlap * overlap(previous_query, query) >
         0;
}

std::optional<SearchId> place_in_session(Database& db, SearchId search) {
  const std::optional<Row> row = at(db, search);
  if (!row) return std::nullopt;
  if (const std::optional<Row> next = after(db, *row)) decide(db, row, *next);
  const std::optional<Row> previous = before(db, *row);
  decide(db, previous, *row);
  return previous ? std::optional(previous->id) : std::nullopt;
}

std::optional<SearchId> close_gap(Database& db, SearchId gone, Instant time) {
  const Row gap{gone, time};
  const std::optional<Row> previous = before(db, gap);
  if (const std::optional<Row> next = after(db, gap)) decide(db, previous, *next);
  return previous ? std::optional(previous->id) : std::nullopt;
}

bool ends_session(Database& db, SearchId search) {
  const std::optional<Row> row = at(db, search);
  const std::optional<Row> next = row ? after(db, *row) : std::nullopt;
  return !next || next->opens;
}

std::vector<Session> list_sessions(Database& db, Instant since, std::size_t offset, std::size_t limit) {
  std::vector<Session> sessions;
  for (const auto& [first] :
       db.rows<SearchId>("SELECT id FROM shown_searches WHERE opens_session AND time >= ? "
                         "ORDER BY time DESC, id DESC LIMIT ? OFFSET ?",
                         since, limit, offset)) {
    Session& session = sessions.emplace_back();
    for (auto row = at(db, first); row && (session.empty() || !row->opens); row = after(db, *row)) {
      session.push_back(row->id);
    }
  }
  return sessions;
}

std::int64_t count_sessions(Database& db, Instant since) {
  return db.count("SELECT count(*) FROM shown_searches WHERE opens_session AND time >= ?", since);
}

}  // namespace waymark
