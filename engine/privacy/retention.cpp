#include "privacy/retention.hpp"

namespace waymark {
namespace {

using std::chrono::days;

constexpr std::string_view kVisitDays = "visit_days";
constexpr std::string_view kTextDays = "text_days";

std::int64_t text_days(const Retention& retention) {
  const auto [shorter, longer] = std::minmax(retention.visit_days, retention.text_days);
  return shorter == 0 ? longer : shorter;
}

}  // namespace

Retention read_retention(Database& db) {
  const auto read = [&](std::string_view name) {
    return std::clamp<std::int64_t>(db.count("SELECT value FROM settings WHERE name = ?", name), 0,
                                    kMaxRetentionDays);
  };
  return {read(kVisitDays), read(kTextDays)};
}

void write_retention(Database& db, const Retention& retention) {
  db.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?), (?, ?)", kVisitDays,
         retention.visit_days, kTextDays, retention.text_days);
}

Horizon horizon_at(const Retention& retention, Instant now) {
  const auto before = [&](std::int64_t kept) {
    return kept == 0 ? Instant() : std::max(Instant(), now - days(kept));
  };
  return {before(retention.visit_days), before(text_days(retention))};
}

Selection select_expired(Database& db, const Horizon& horizon) {
  // The horizon itself keeps them from coming back.
  Selection selection{
      .period = {Instant(), horizon.visits}, .texts_before = horizon.texts, .for_good = false};
  db.each<VisitId>(
      "SELECT id FROM visits WHERE time < ?", [&](VisitId visit) { selection.visits.insert(visit); },
      horizon.visits);
  return selection;
}

std::optional<Instant> next_expiry(Database& db, const Retention& retention) {
  std::optional<Instant> next;
  const auto consider = [&](std::int64_t kept, Sql oldest) {
    if (const std::optional<Instant> time = kept == 0 ? std::nullopt : db.value<Instant>(oldest))
      next = std::min(next.value_or(Instant::max()), *time + days(kept) + Millis(1));
  };
  consider(retention.visit_days, "SELECT time FROM visits ORDER BY time LIMIT 1");
  consider(text_days(retention), "SELECT time FROM texts WHERE time IS NOT NULL ORDER BY time LIMIT 1");
  return next;
}

}  // namespace waymark
