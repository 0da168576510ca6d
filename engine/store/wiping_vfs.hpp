// `PRAGMA secure_delete` zeroes a row where it is deleted. But when SQLite rebalances a tree, copies of the
// rows that it moved stay in the unused middle of their old pages, and only a VACUUM of the whole file would
// remove those. This layer over the default VFS zeroes that part of each page on its way into the main file.
#pragma once

#include <cstdint>

namespace waymark {

// In a file of more pages, the first byte would not tell a tree's page from one that starts with a page
// number.
inline constexpr std::int64_t kMaxWipedPages = (std::int64_t{1} << 25) - 1;

// Its name, for sqlite3_open_v2.
const char* wiping_vfs();

}  // namespace waymark
