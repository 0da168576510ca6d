#include "import/importer.hpp"

#include <fmt/format.h>

#include "daemon/agent.hpp"

namespace waymark {
namespace {

// Work is counted in rows written. This much takes a few tens of milliseconds.
constexpr std::size_t kWorkPerTurn = 1536;
constexpr std::size_t kWorkPerPage = 3;
constexpr std::size_t kWorkPerVisit = 2;
constexpr std::size_t kTextBytesPerWork = 1024;

constexpr std::size_t kProblemsPerReport = 256;
constexpr Millis kReportEvery{100};

}  // namespace

void Importer::add(const Source& source, std::vector<Event> events) {
  if (source.name != source_.name || source.imported != source_.imported) {
    flush();
    source_ = source;
  }
  std::size_t work = events.size();
  for (Event& event : events) {
    if (const auto* search = std::get_if<Search>(&event.detail)) work += search->results.size();
    if (event.type == EventType::visit) work += kWorkPerVisit;
    events_.push_back(std::move(event));
  }
  grow(work);
}

void Importer::add(PageText page, std::string visit) {
  const std::size_t work = kWorkPerPage + page.text.bytes.size() / kTextBytesPerWork;
  pages_.emplace_back(std::move(page), std::move(visit));
  grow(work);
}

void Importer::add(Bookmark bookmark) {
  bookmarks_.push_back(std::move(bookmark));
  grow(kWorkPerPage);
}

void Importer::skip(Place place, std::string reason) {
  ++counts_.skipped;
  problems_.push_back({fmt::format("{} {}", place.unit, place.number), std::move(reason)});
  if (problems_.size() >= kProblemsPerReport) report();
}

void Importer::grow(std::size_t work) {
  work_ += work;
  if (work_ >= kWorkPerTurn) flush();
}

void Importer::flush() {
  if (std::exchange(work_, 0) == 0) return;
  if (!events_.empty()) store_events();
  if (!pages_.empty()) store_pages();
  if (const std::vector<Bookmark> bookmarks = std::exchange(bookmarks_, {}); !bookmarks.empty())
    count(agent_.profile.lock()->keep(bookmarks), counts_.bookmarks);
  agent_.indexer.nudge();
  if (std::chrono::steady_clock::now() - reported_ >= kReportEvery) report();
}

void Importer::finish() {
  flush();
  // A file without visits need not wait for the backlog of another.
  if (!source_.name.empty()) agent_.janitor.clear_backlog();
  agent_.profile.lock()->settle();
  agent_.indexer.catch_up();
  share_ = 1;
  report();
}

void Importer::store_events() {
  const std::vector<Event> events = std::exchange(events_, {});
  const std::vector<Fate> fates = agent_.profile.lock()->record(source_, events, Change::bulk);
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    const auto* arrival = std::get_if<Arrival>(&event.detail);
    const bool stored = fates[index] == Fate::stored;
    if (std::holds_alternative<Search>(event.detail) && stored) ++counts_.searches;
    // A logged search has no page of its own. A history lists each return to a result page as a visit.
    const bool is_visit =
        arrival != nullptr ? arrival->url || !stored : event.type == EventType::come_back && source_.imported;
    if (is_visit) count({&fates[index], 1}, counts_.visits);
  }
}

void Importer::store_pages() {
  auto given = std::exchange(pages_, {});
  std::vector<PageText> pages;
  const auto profile = agent_.profile.lock();
  for (auto& [page, visit] : given) {
    if (!visit.empty())
      page.visit = profile->db().value<VisitId>("SELECT id FROM visits WHERE uid = ?", visit);
    // A text stays out with its visit.
    if (visit.empty() || page.visit) pages.push_back(std::move(page));
  }
  counts_.blocked += given.size() - pages.size();
  count(profile->keep(pages), counts_.pages);
}

void Importer::count(std::span<const Fate> fates, std::size_t& stored) {
  stored += std::ranges::count(fates, Fate::stored);
  counts_.repeated += std::ranges::count(fates, Fate::repeated);
  counts_.blocked += std::ranges::count(fates, Fate::dropped);
}

void Importer::report() {
  listener_(counts_, share_, std::exchange(problems_, {}));
  reported_ = std::chrono::steady_clock::now();
}

}  // namespace waymark
