#include "import/live_visits.hpp"

#include "activity/log.hpp"

namespace waymark {
namespace {

constexpr Millis kMaxTimeAway = std::chrono::days(1);

}  // namespace

LiveVisits::LiveVisits(const std::filesystem::path& database)
    : db_(database, Database::Access::read),
      first_(db_.value<Instant>("SELECT time FROM visits WHERE source IN "
                                "(SELECT id FROM sources WHERE NOT imported) ORDER BY time LIMIT 1")
                 .value_or(kEndOfTime)) {}

LiveVisits::Match LiveVisits::find(PageKey page, Instant time) {
  if (time + kSameVisit < first_) return Match::none;
  const std::optional<bool> is_visit = db_.value<bool>(
      "SELECT time >= ?2 FROM visits AS v CROSS JOIN sources ON sources.id = source "
      "WHERE page = ?1 AND time BETWEEN ?4 AND ?3 AND NOT imported AND (time >= ?2 OR EXISTS ("
      "SELECT 1 FROM events WHERE visit = v.id AND type = 'return' AND time BETWEEN ?2 AND ?3)) "
      "ORDER BY time DESC LIMIT 1",
      page, time - kSameVisit, time + kSameVisit, time - kMaxTimeAway);
  if (!is_visit) return Match::none;
  return *is_visit ? Match::visit : Match::come_back;
}

}  // namespace waymark
