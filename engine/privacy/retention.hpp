// How long activity is kept. Bookmarks, and imported texts that have no time, never expire.
#pragma once

#include <optional>

#include "privacy/recording.hpp"
#include "privacy/selection.hpp"

namespace waymark {

inline constexpr std::int64_t kMaxRetentionDays = 36500;

// 0 is for ever. A text never outlasts `visit_days`.
struct Retention {
  std::int64_t visit_days = 0;
  std::int64_t text_days = 0;
};

Retention read_retention(Database& db);
void write_retention(Database& db, const Retention& retention);

Horizon horizon_at(const Retention& retention, Instant now);
Selection select_expired(Database& db, const Horizon& horizon);

// When the oldest thing that is stored expires, if it does.
std::optional<Instant> next_expiry(Database& db, const Retention& retention);

}  // namespace waymark
