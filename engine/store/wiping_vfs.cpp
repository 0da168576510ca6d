#include "store/wiping_vfs.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <mutex>
#include <span>
#include <vector>

namespace waymark {
namespace {

constexpr int kSmallestPage = 512;

sqlite3_vfs* plain_vfs = nullptr;
const sqlite3_io_methods* plain_methods = nullptr;

// Between the cell pointers and the cells: https://www.sqlite.org/fileformat.html#b_tree_pages
std::span<std::uint8_t> unused_part(std::span<std::uint8_t> page) {
  const bool interior = page[0] == 2 || page[0] == 5;
  if (!interior && page[0] != 10 && page[0] != 13) return {};
  const auto number = [&](std::size_t at) { return std::size_t{page[at]} << 8 | page[at + 1]; };
  const std::size_t start = (interior ? 12 : 8) + 2 * number(3);
  const std::size_t end = number(5);
  return start < end && end <= page.size() ? page.subspan(start, end - start) : std::span<std::uint8_t>();
}

int write_wiped(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) noexcept {
  if (size < kSmallestPage || offset % size != 0) return plain_methods->xWrite(file, data, size, offset);
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::vector<std::uint8_t> page(bytes, bytes + size);
  std::ranges::fill(unused_part(page), 0);
  return plain_methods->xWrite(file, page.data(), size, offset);
}

int open_file(sqlite3_vfs* /*wiping*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  const int result = plain_vfs->xOpen(plain_vfs, name, file, flags, granted);
  if (result != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return result;
  static const sqlite3_io_methods wiping = [&] {
    plain_methods = file->pMethods;
    sqlite3_io_methods methods = *plain_methods;
    methods.xWrite = write_wiped;
    return methods;
  }();
  if (file->pMethods == plain_methods) file->pMethods = &wiping;
  return result;
}

}  // namespace

const char* wiping_vfs() {
  static sqlite3_vfs vfs;
  static std::once_flag registered;
  std::call_once(registered, [] {
    // Counting memory takes a global lock for each allocation. This fails harmlessly if SQLite has started.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    plain_vfs = sqlite3_vfs_find(nullptr);
    vfs = *plain_vfs;
    vfs.zName = "wiping";
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, 0);
  });
  return vfs.zName;
}

}  // namespace waymark
