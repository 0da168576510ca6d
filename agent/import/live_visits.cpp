#include "import/live_visits.hpp"

namespace waymark {
namespace {

constexpr Millis kMaxTimeAway = std::chrono::days(1);

}  // namespace

LiveVisits::LiveVisits(const std::filesystem::path& database)
    : db_(database, Database::Access::read),
      first_(db_.value<Instant>("SELECT time FROM visits WHERE source IN "
                                "(SELECT id FROM sources WHERE NOT imported) ORDER BY time LIMIT 1")
                 .value_or(kEndOfTime)) {}

std::optional<Twin> LiveVisits::find(PageKey page, Instant time) {
  return time + kSameVisit < first_ ? std::nullopt : find_twin(db_, page, time, kMaxTimeAway);
}

}  // namespace waymark
