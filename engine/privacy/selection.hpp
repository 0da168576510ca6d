// What the user asks to forget. An Erasure finds all that goes with it.
#pragma once

#include <set>
#include <vector>

#include "activity/event.hpp"
#include "privacy/tombstones.hpp"

namespace waymark {

struct Selection {
  std::set<VisitId> visits;
  Subjects subjects;       // These go wherever they are named.
  Span period;             // So does all that happened in it.
  Instant texts_before;    // And older texts.
  bool bookmarks = false;  // Whether the subjects and the period take those too.
  bool for_good = true;    // Whether all that is erased is to be under a tombstone.
  std::vector<Tombstone> tombstones;
};

Selection select_page(Database& db, const Url& url, Instant now);
Selection select_site(Database& db, const std::string& site, Instant now);
Selection select_query(Database& db, std::string_view query, Instant now);
Selection select_since(Database& db, Instant since, Instant now);

// The visits to which `visit` sent the tab on at once.
std::vector<VisitId> redirects_from(Database& db, VisitId visit);

}  // namespace waymark
