#include "import/database_copy.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <zlib.h>

#include <thread>

#include "os/files.hpp"

namespace waymark {

namespace fs = std::filesystem;

struct DatabaseCopy::Files {
  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files() { sqlite3_vfs_unregister(&system); }

  std::string name;
  std::array<os::Descriptor, 3> parts;  // By kSuffixes.
  std::string system_name = fmt::format("copy-{}", fmt::ptr(this));
  sqlite3_vfs system = *sqlite3_vfs_find(nullptr);
};

namespace {

using Files = DatabaseCopy::Files;

constexpr std::array<std::string_view, 3> kSuffixes{"", "-journal", "-wal"};
constexpr int kAttempts = 50;
constexpr Millis kBetweenAttempts{100};

// Returns a checksum.
std::uint64_t pour(ByteReader& from, const os::Descriptor* to) {
  std::uint64_t checksum = 0;
  std::int64_t size = 0;
  for (std::string_view chunk; !(chunk = from.next()).empty(); size += std::ssize(chunk)) {
    checksum = crc32_z(checksum, byte_data(chunk), chunk.size());
    if (to != nullptr) os::write_at(*to, size, chunk);
  }
  return checksum ^ static_cast<std::uint64_t>(size) << 32;
}

std::uint64_t pour_part(const fs::path& path, const Files& files, std::size_t part,
                        const os::Descriptor* to) {
  std::optional<ByteReader> from;
  try {
    from.emplace(fs::path(path) += kSuffixes.at(part), files.name + std::string(kSuffixes.at(part)));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return 0;
    throw;
  }
  return pour(*from, to);
}

// If each part reads the same again, there was a moment at which all of them were as copied.
bool copy_at_rest(const fs::path& path, const Files& files) {
  std::array<std::uint64_t, kSuffixes.size()> checksums{};
  for (std::size_t part = 0; part < kSuffixes.size(); ++part) {
    os::resize(files.parts.at(part), 0);
    checksums.at(part) = pour_part(path, files, part, &files.parts.at(part));
  }
  for (std::size_t part = kSuffixes.size(); part-- > 0;) {
    if (pour_part(path, files, part, nullptr) != checksums.at(part)) return false;
  }
  return true;
}

void copy_parts(ByteReader& bytes, const fs::path& real, const Files& files) {
  if (real.empty()) {
    pour(bytes, files.parts.data());
    return;
  }
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (copy_at_rest(real, files)) return;
    std::this_thread::sleep_for(kBetweenAttempts);
  }
  throw std::runtime_error(fmt::format("{} keeps changing; try again when the browser is idle", files.name));
}

struct OpenFile : sqlite3_file {
  const os::Descriptor* part;
};

const os::Descriptor& part_of(sqlite3_file* file) { return *static_cast<OpenFile*>(file)->part; }

const Files& files_of(sqlite3_vfs* system) { return *static_cast<const Files*>(system->pAppData); }

const os::Descriptor* find_part(sqlite3_vfs* system, const char* name) {
  const Files& files = files_of(system);
  for (std::size_t part = 0; name != nullptr && part < kSuffixes.size(); ++part) {
    if (name == files.name + std::string(kSuffixes.at(part))) return &files.parts.at(part);
  }
  return nullptr;
}

// No exception may pass through SQLite.
template <class Work>
int guarded(Work work) noexcept try {
  work();
  return SQLITE_OK;
} catch (const std::exception&) {
  return SQLITE_IOERR;
}

constexpr sqlite3_io_methods kFileMethods{
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead =
        [](sqlite3_file* file, void* into, int size, sqlite3_int64 offset) {
          std::span<char> unread(static_cast<char*>(into), size);
          const int result =
              guarded([&] { unread = unread.subspan(os::read_at(part_of(file), offset, unread)); });
          std::ranges::fill(unread, 0);
          return result == SQLITE_OK && !unread.empty() ? SQLITE_IOERR_SHORT_READ : result;
        },
    .xWrite =
        [](sqlite3_file* file, const void* from, int size, sqlite3_int64 offset) {
          const std::string_view bytes(static_cast<const char*>(from), size);
          return guarded([&] { os::write_at(part_of(file), offset, bytes); });
        },
    .xTruncate = [](sqlite3_file* file,
                    sqlite3_int64 size) { return guarded([&] { os::resize(part_of(file), size); }); },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileSize = [](sqlite3_file* file,
                    sqlite3_int64* size) { return guarded([&] { *size = os::size_of(part_of(file)); }); },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock =
        [](sqlite3_file*, int* reserved) {
          *reserved = 0;
          return SQLITE_OK;
        },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; },
};

void register_system(Files& files) {
  sqlite3_vfs& system = files.system;
  system.szOsFile = sizeof(OpenFile);
  system.zName = files.system_name.c_str();
  system.pAppData = &files;
  system.xOpen = [](sqlite3_vfs* self, const char* name, sqlite3_file* file, int flags, int* granted) {
    const os::Descriptor* part = find_part(self, name);
    *static_cast<OpenFile*>(file) = {{part == nullptr ? nullptr : &kFileMethods}, part};
    if (granted != nullptr) *granted = flags;
    return part == nullptr ? SQLITE_CANTOPEN : SQLITE_OK;
  };
  system.xDelete = [](sqlite3_vfs* self, const char* name, int) {
    const os::Descriptor* part = find_part(self, name);
    return part == nullptr ? SQLITE_OK : guarded([&] { os::resize(*part, 0); });
  };
  system.xAccess = [](sqlite3_vfs* self, const char* name, int, int* exists) {
    const os::Descriptor* part = find_part(self, name);
    return guarded([&] { *exists = part != nullptr && os::size_of(*part) > 0 ? 1 : 0; });
  };
  // SQLite's errors then name the user's file.
  system.xFullPathname = [](sqlite3_vfs* self, const char*, int size, char* into) {
    sqlite3_snprintf(size, into, "%s", files_of(self).name.c_str());
    return SQLITE_OK;
  };
  system.mxPathname = static_cast<int>(files.name.size() + kSuffixes[1].size());
  sqlite3_vfs_register(&system, 0);
}

}  // namespace

DatabaseCopy::DatabaseCopy(ByteReader& bytes, const fs::path& path, const fs::path& folder)
    : files_(std::make_unique<Files>()), connection_(nullptr, sqlite3_close) {
  files_->name = bytes.name();
  for (os::Descriptor& part : files_->parts) part = os::unnamed_file(folder);
  if (std::error_code nameless; fs::is_regular_file(path, nameless))
    original_ = fs::canonical(path, nameless);
  copy_parts(bytes, original_, *files_);
  register_system(*files_);
  sqlite3* connection = nullptr;
  const int result = sqlite3_open_v2("copy", &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                     files_->system_name.c_str());
  connection_.reset(connection);
  // An exclusive connection reads a write-ahead log without shared memory.
  const char* setup =
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = OFF";
  if (result != SQLITE_OK || sqlite3_exec(connection, setup, nullptr, nullptr, nullptr) != SQLITE_OK)
    throw_sqlite_error(connection);
}

DatabaseCopy::~DatabaseCopy() = default;

void DatabaseCopy::each(const std::string& sql, const std::function<void(const Statement&)>& visit) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    throw_sqlite_error(connection_.get());
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(prepared, sqlite3_finalize);
  for (Statement statement(prepared); statement.step();) visit(statement);
}

std::int64_t DatabaseCopy::count(const std::string& sql) {
  std::int64_t found = 0;
  each(sql, [&](const Statement& row) { std::tie(found) = row.columns<std::int64_t>(); });
  return found;
}

bool DatabaseCopy::has_column(std::string_view table, std::string_view column) {
  return count(fmt::format("SELECT 1 FROM sqlite_schema AS s, pragma_table_info(s.name) AS c "
                           "WHERE s.type = 'table' AND s.name = '{}' AND c.name = '{}'",
                           table, column)) != 0;
}

}  // namespace waymark
