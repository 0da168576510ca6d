// One SQLite connection, for one thread at a time. SQL is always a literal, so that values can only be bound.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "store/statement.hpp"

struct sqlite3;

namespace waymark {

// Only a string literal converts to this.
struct Sql {
  consteval Sql(const char* literal) : text(literal) {}  // NOLINT(google-explicit-constructor)
  const char* text;
};

class Database {
 public:
  enum class Access : std::uint8_t { write, read };

  // A writer creates the file and brings it to the current version; its commits are on disk when they return.
  // Readers never wait for it. ":memory:" makes a database with no file.
  explicit Database(const std::filesystem::path& file, Access access = Access::write);

  // Calls `visit(Columns...)` for each row; a string_view is valid during the call only. `visit` may run
  // other statements, but not this one.
  template <class... Columns, class Visit, class... Arguments>
  void each(Sql sql, Visit visit, const Arguments&... arguments) {
    Statement statement = prepare(sql);
    statement.bind_all(arguments...);
    while (statement.step()) std::apply(visit, statement.columns<Columns...>());
  }

  template <class... Columns, class... Arguments>
  std::vector<std::tuple<Columns...>> rows(Sql sql, const Arguments&... arguments) {
    std::vector<std::tuple<Columns...>> found;
    each<Columns...>(sql, [&](Columns... row) { found.emplace_back(std::move(row)...); }, arguments...);
    return found;
  }

  // For statements that give at most one row.
  template <class... Columns, class... Arguments>
  std::optional<std::tuple<Columns...>> row(Sql sql, const Arguments&... arguments) {
    std::optional<std::tuple<Columns...>> found;
    each<Columns...>(sql, [&](Columns... row) { found.emplace(std::move(row)...); }, arguments...);
    return found;
  }

  template <class Column, class... Arguments>
  std::optional<Column> value(Sql sql, const Arguments&... arguments) {
    std::optional<Column> found;
    each<Column>(sql, [&](Column column) { found = std::move(column); }, arguments...);
    return found;
  }

  template <class... Arguments>
  std::int64_t count(Sql sql, const Arguments&... arguments) {
    return value<std::int64_t>(sql, arguments...).value_or(0);
  }

  // Returns how many rows it changed.
  template <class... Arguments>
  std::int64_t run(Sql sql, const Arguments&... arguments) {
    each<>(sql, [] {}, arguments...);
    return changes();
  }

  std::int64_t last_inserted() const;

  // Commits what `work` did, or rolls it back if it throws. Inside another transaction it is part of that
  // one.
  void transaction(const std::function<void()>& work);

  // Runs the queries of `work` on one state of the database, for the price of one lock.
  void snapshot(const std::function<void()>& work);

  // Moves the journal into the main file, which can then be copied alone, and after which no file has what
  // was deleted. False if a reader or the disk is in the way.
  bool checkpoint();

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  Statement prepare(Sql sql);
  std::int64_t changes() const;
  void execute(const std::string& script);
  void migrate();
  void enclose(Sql begin, const std::function<void()>& work);

  std::unique_ptr<sqlite3, Close> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace waymark
