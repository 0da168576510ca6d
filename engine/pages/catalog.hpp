// The table `pages`: one row for each page that can be found, summed up from its visits, text, bookmark and
// marks. Triggers note which rows a change has outdated, so no other code has to.
#pragma once

#include <cstdint>
#include <vector>

#include "store/database.hpp"

namespace waymark {

// A row of `pages`, and so one state of one page.
enum class PageId : std::uint32_t {};

enum class Change : std::uint8_t {
  ordinary,
  bulk,    // More will follow: the changed pages wait in the backlog.
  erasure  // The earlier states of the changed pages must also leave the index's files.
};

// Writes the outdated rows again, and returns those that are gone. The caller holds a transaction.
std::vector<PageId> refresh_pages(Database& db, Change change);

bool has_backlog(Database& db);
// Makes the next `refresh_pages` take up so many pages of the backlog.
void take_backlog(Database& db, int pages);

}  // namespace waymark
