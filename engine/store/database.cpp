#include "store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>

#include "schemas/embedded.hpp"
#include "store/wiping_vfs.hpp"

namespace waymark {
namespace {

constexpr std::int64_t kApplicationId = 0x57594d4b;  // "WYMK"
constexpr int kBusyMillis = 10000;
constexpr int kReaderMillis = 100;

}  // namespace

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const std::filesystem::path& file, Access access) {
  sqlite3* connection = nullptr;
  const int mode =
      access == Access::write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  const int result = sqlite3_open_v2(file.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, wiping_vfs());
  connection_.reset(connection);
  if (result != SQLITE_OK) throw_sqlite_error(connection);
  sqlite3_busy_timeout(connection, kBusyMillis);
  execute("PRAGMA temp_store = MEMORY;");
  if (access == Access::read) {
    execute("PRAGMA mmap_size = 2147418112");
    return;
  }
  execute("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;");
  execute(fmt::format("PRAGMA max_page_count = {}", kMaxWipedPages));
  migrate();
  execute("PRAGMA journal_mode = WAL; PRAGMA cache_size = -16384;");
  // The turns of an import change the same index pages, which a checkpoint then writes once.
  execute("PRAGMA wal_autocheckpoint = 4096; PRAGMA journal_size_limit = 25165824;");
}

void Database::migrate() {
  const char* file = sqlite3_db_filename(connection_.get(), "main");
  if (count("PRAGMA application_id") != kApplicationId && count("SELECT count(*) FROM sqlite_schema") > 0) {
    throw std::runtime_error(fmt::format("{} is not a Waymark database", file));
  }
  const std::int64_t latest = std::ssize(schemas::kMigrations);
  std::int64_t version = count("PRAGMA user_version");
  if (version > latest) {
    throw std::runtime_error(fmt::format("{} has format {}, and this Waymark reads up to {}: upgrade Waymark",
                                         file, version, latest));
  }
  for (; version < latest; ++version) {
    transaction([&] {
      execute(fmt::format("{} PRAGMA user_version = {}; PRAGMA application_id = {};",
                          schemas::kMigrations.at(version), version + 1, kApplicationId));
    });
  }
}

void Database::execute(const std::string& script) {
  if (sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw_sqlite_error(connection_.get());
  }
}

Statement Database::prepare(Sql sql) {
  auto& cached = statements_[sql.text];
  if (!cached) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v3(connection_.get(), sql.text, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) !=
        SQLITE_OK) {
      throw_sqlite_error(connection_.get());
    }
    cached.reset(statement);
  }
  return Statement(cached.get());
}

std::int64_t Database::changes() const { return sqlite3_changes64(connection_.get()); }

std::int64_t Database::last_inserted() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::transaction(const std::function<void()>& work) { enclose("BEGIN IMMEDIATE", work); }

void Database::snapshot(const std::function<void()>& work) { enclose("BEGIN", work); }

void Database::enclose(Sql begin, const std::function<void()>& work) {
  if (sqlite3_get_autocommit(connection_.get()) == 0) {
    work();
    return;
  }
  run(begin);
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // Fails harmlessly where SQLite has rolled back by itself, as on a full disk.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

bool Database::checkpoint() {
  sqlite3_busy_timeout(connection_.get(), kReaderMillis);
  const int result =
      sqlite3_wal_checkpoint_v2(connection_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(connection_.get(), kBusyMillis);
  // Cached pages have not been wiped, and the next change to one would put it in the journal whole.
  sqlite3_db_release_memory(connection_.get());
  return result == SQLITE_OK;
}

}  // namespace waymark
