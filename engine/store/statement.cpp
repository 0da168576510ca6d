#include "store/statement.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>

namespace waymark {
namespace {

// SQLite would bind the null pointer of an empty view as NULL.
const char* non_null(std::string_view value) { return value.empty() ? "" : value.data(); }

}  // namespace

void throw_sqlite_error(sqlite3* connection) {
  const char* file = sqlite3_db_filename(connection, "main");
  throw std::runtime_error(fmt::format("{}: {}", file == nullptr || *file == 0 ? "the database" : file,
                                       sqlite3_errmsg(connection)));
}

Statement::~Statement() { sqlite3_reset(statement_); }

void Statement::check(int result) const {
  if (result != SQLITE_OK) throw_sqlite_error(sqlite3_db_handle(statement_));
}

bool Statement::step() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) check(result);
  return result == SQLITE_ROW;
}

void Statement::bind_null(int index) { check(sqlite3_bind_null(statement_, index)); }

void Statement::bind_integer(int index, std::int64_t value) {
  check(sqlite3_bind_int64(statement_, index, value));
}

void Statement::bind_real(int index, double value) { check(sqlite3_bind_double(statement_, index, value)); }

void Statement::bind_text(int index, std::string_view value) {
  check(sqlite3_bind_text64(statement_, index, non_null(value), value.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind_blob(int index, std::string_view value) {
  check(sqlite3_bind_blob64(statement_, index, non_null(value), value.size(), SQLITE_STATIC));
}

bool Statement::is_null(int index) const { return sqlite3_column_type(statement_, index) == SQLITE_NULL; }

std::int64_t Statement::integer(int index) const { return sqlite3_column_int64(statement_, index); }

double Statement::real(int index) const { return sqlite3_column_double(statement_, index); }

std::string_view Statement::bytes(int index) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, index));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, index))};
}

}  // namespace waymark
