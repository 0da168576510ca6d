#include "lab/pools/disk.hpp"

#include <sqlite3.h>

#include "store/wiping_vfs.hpp"

namespace waymark::lab {
namespace {

// What the next connection of this thread is to start from, and where it is to be noted.
thread_local sqlite3* next_pages = nullptr;
thread_local sqlite3** next_connection = nullptr;

int copy_pages(sqlite3* from, sqlite3* to) {
  sqlite3_backup* backup = sqlite3_backup_init(to, "main", from, "main");
  if (backup == nullptr) return SQLITE_ERROR;
  sqlite3_backup_step(backup, -1);
  return sqlite3_backup_finish(backup);
}

// SQLite calls this as it opens a connection, so the product needs no second way to start.
int on_open(sqlite3* connection, char** /*error*/, const sqlite3_api_routines* /*api*/) {
  if (next_connection == nullptr) return SQLITE_OK;
  *std::exchange(next_connection, nullptr) = connection;
  return next_pages == nullptr ? SQLITE_OK : copy_pages(next_pages, connection);
}

}  // namespace

std::unique_ptr<Profile> Disk::open(const Backup& backup, Random random) {
  wiping_vfs();  // It configures SQLite, which has to come first.
  sqlite3_auto_extension(reinterpret_cast<void (*)()>(on_open));
  // Copying the empty tables is far quicker than creating them.
  thread_local Backup blank;
  next_pages = backup ? backup.get() : blank.get();
  next_connection = &connection_;
  auto profile = std::make_unique<Profile>("", std::move(random));
  if (next_pages == nullptr) blank = back_up();
  return profile;
}

Backup Disk::back_up() const {
  sqlite3* copy = nullptr;
  const int result = sqlite3_open(":memory:", &copy);
  Backup backup(copy, sqlite3_close);
  if (result != SQLITE_OK || copy_pages(connection_, copy) != SQLITE_OK) throw_sqlite_error(copy);
  return backup;
}

}  // namespace waymark::lab
