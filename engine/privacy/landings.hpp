// A mark names the link that the engine listed, which may have redirected the browser elsewhere.
#pragma once

#include <set>

#include "activity/event.hpp"
#include "store/database.hpp"

namespace waymark {

// The pages on which a search's visits to `page` ended: that one itself, unless it redirected.
std::set<PageKey> landings(Database& db, SearchId search, PageKey page);

}  // namespace waymark
