// Follows what the user does to a browser's own history. A browser is named as in its events.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "privacy/selection.hpp"

namespace waymark {

struct DeletedEntries {
  std::string browser;
  std::vector<Url> urls;
  Span span;
  // A URL whose latest visit is older may have expired by itself, and is left alone.
  std::optional<Instant> expired_before;
};

// The browser's visits, and the imported ones that are not known to be another browser's.
Selection select_deleted(Database& db, const DeletedEntries& entries);

// These two return the searches whose marks may have changed. The caller holds a transaction.
std::set<SearchId> hide_history(Database& db, const std::string& browser, Instant cleared);
// Here and below, an empty `browser` is any.
std::set<SearchId> show_history(Database& db, const std::string& browser);

Selection select_hidden(Database& db, const std::string& browser);

struct HiddenHistory {
  std::string browser;
  std::int64_t visits = 0;
};
std::vector<HiddenHistory> hidden_histories(Database& db);

}  // namespace waymark
