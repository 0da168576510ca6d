// Not through store/database.hpp, which would add Waymark's tables and its care for durability.
#include <absl/strings/str_join.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <memory>

#include "lab/speed/engine.hpp"
#include "store/statement.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

using Connection = std::shared_ptr<sqlite3>;
using Prepared = std::shared_ptr<sqlite3_stmt>;

Connection connect(const fs::path& folder, int mode) {
  sqlite3* opened = nullptr;
  const int result =
      sqlite3_open_v2((folder / "pages.db").c_str(), &opened, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection connection(opened, sqlite3_close_v2);
  if (result != SQLITE_OK) throw_sqlite_error(opened);
  return connection;
}

void execute(const Connection& db, const std::string& script) {
  if (sqlite3_exec(db.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    throw_sqlite_error(db.get());
}

Prepared prepare(const Connection& db, const char* sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(db.get(), sql, -1, &statement, nullptr) != SQLITE_OK) throw_sqlite_error(db.get());
  return {statement, sqlite3_finalize};
}

void index(const fs::path& spool, const fs::path& folder) {
  const Connection db = connect(folder, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  execute(db, fmt::format(R"(
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA cache_size = -1000000;
    BEGIN;
    CREATE VIRTUAL TABLE pages USING fts5(title, text, url, content = '',
                                          tokenize = 'porter unicode61 remove_diacritics 2');
    INSERT INTO pages (pages, rank) VALUES ('rank', 'bm25({}, 1, 1)'), ('hashsize', 268435456), ('automerge', 0);
  )",
                          kPeerTitleWeight));
  const Prepared insert = prepare(db, "INSERT INTO pages VALUES (?, ?, ?)");
  each_spooled_page(spool, [&](const CorpusPage& page) {
    Statement statement(insert.get());
    statement.bind_all(page.title, page.text, without_scheme(page.url));
    statement.step();
  });
  execute(db, "INSERT INTO pages (pages) VALUES ('optimize'); COMMIT; VACUUM");
}

std::string match_expression(const std::string& query) {
  std::vector<std::string> plain;
  std::vector<std::string> required;
  std::string excluded;
  for (const QueryClause& clause : clauses_of(query)) {
    const std::string phrase = '"' + clause.words + '"';
    if (clause.sign == "-") {
      excluded += " NOT " + phrase;
    } else {
      (clause.sign == "+" ? required : plain).push_back(phrase);
    }
  }
  if (!plain.empty()) {
    // FTS5 has no optional clause; in a union with a required one, the plain words only add to the score.
    if (!required.empty()) plain.push_back(required.front());
    required.push_back("(" + absl::StrJoin(plain, " OR ") + ")");
  }
  return "(" + absl::StrJoin(required, " AND ") + ")" + excluded;
}

TimeQueries open(const fs::path& folder) {
  const Connection db = connect(folder, SQLITE_OPEN_READONLY);
  execute(db,
          "PRAGMA mmap_size = 1099511627776; PRAGMA cache_size = -1000000; PRAGMA locking_mode = EXCLUSIVE");
  const Prepared select = prepare(db, "SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ?");
  return one_by_one([db, select](const SpeedQuery& query) {
    const std::string match = match_expression(query.for_peers);
    return time_search([&] {
      Statement statement(select.get());
      statement.bind_all(match, kTopHits);
      std::size_t hits = 0;
      while (statement.step()) ++hits;
      return hits;
    });
  });
}

}  // namespace

Engine fts5_engine() { return {index, open}; }

}  // namespace waymark::lab
