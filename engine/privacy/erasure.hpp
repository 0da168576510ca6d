// Every row that holds something of a selection. Finding them changes nothing, so a dry run counts exactly
// what a real one erases.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "activity/own_marks.hpp"
#include "pool/key_tree.hpp"
#include "privacy/selection.hpp"

namespace waymark {

struct Erased {
  std::size_t visits = 0;
  std::size_t searches = 0;
  std::size_t pages = 0;  // Those that lose their text or their last visit.
  std::size_t bookmarks = 0;
  std::size_t retracted = 0;
};

struct Erasure {
  std::set<VisitId> visits;
  std::map<SearchId, Instant> searches;  // Those among the visits.
  std::set<VisitId> vias;                // Visits that stay, without the link that led to them.
  std::vector<std::int64_t> events;      // Of visits that stay.
  std::vector<std::int64_t> results;     // Rows of searches that stay.
  std::set<PageKey> unvisited;           // Pages that lose their last visit.
  std::set<PageKey> texts;
  std::vector<PageKey> bookmarks;
  std::vector<std::int64_t> outbox;
  std::vector<std::int64_t> ledger;                 // Rows that stay, without their text.
  std::map<PoolId, std::vector<RecordKey>> shared;  // For the pools to retract.
  std::set<SearchId> touched;                       // Searches whose marks may change.
  Erased counts;
};

Erasure find_erasure(Database& db, const Selection& selection);

// Leaves the tombstones, deletes all but `shared`, and mends the sessions. Returns the searches whose marks
// may have changed. The caller holds a transaction.
std::set<SearchId> erase_rows(Database& db, const Selection& selection, const Erasure& erasure, Instant now,
                              std::vector<WithdrawnMark>& withdrawn);

}  // namespace waymark
