#include "activity/trail.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "activity/sessions.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

// Further on, or later, the user is browsing and no longer searching.
constexpr int kMaxHops = 3;
constexpr int kMaxSteps = 8;  // Hops and redirects.
constexpr Millis kMaxLinkDelay = 30min;
constexpr std::size_t kMaxVisits = 200;

// People read without touching anything, but not for long.
constexpr double kIdleReadingSeconds = 50;

struct Visit {
  VisitId id{};
  Instant time;
  std::string url;
  std::string via;
  std::string title;
  std::string how;
  std::int64_t tabs = 0;
  std::int64_t windows = 0;
};

struct Step {
  Visit visit;
  int hops = 1;
  int steps = 1;
  std::optional<std::size_t> parent;
  std::vector<std::string> aliases;  // The URLs that redirected here, first one first.
};

std::vector<Visit> children(Database& db, VisitId parent) {
  std::vector<Visit> found;
  for (auto& row : db.rows<VisitId, Instant, std::string, std::string, std::string, std::string, std::int64_t,
                           std::int64_t>(
           "SELECT id, time, url, via, title, how, tabs, windows FROM visits WHERE parent = ? AND NOT hidden "
           "AND how IN ('link', 'new_tab', 'redirect') AND id NOT IN (SELECT id FROM searches) ORDER BY id "
           "LIMIT ?",
           parent, kMaxVisits)) {
    found.push_back(std::make_from_tuple<Visit>(std::move(row)));
  }
  return found;
}

struct Listed {
  std::int64_t place = 0;
  std::string title;
};

std::map<PageKey, Listed> listed_results(Database& db, SearchId search) {
  std::map<PageKey, Listed> listed;
  db.each<std::int64_t, std::string_view, std::string>(
      "SELECT place, url, title FROM results WHERE search = ? ORDER BY place",
      [&](std::int64_t place, std::string_view text, std::string title) {
        if (const std::optional<Url> url = parse_url(text)) {
          listed.try_emplace(page_key(*url), Listed{place, std::move(title)});
        }
      },
      search);
  return listed;
}

void add_events(Database& db, const Visit& visit, Reading& reading) {
  reading.last_active = std::max(reading.last_active, visit.time);
  reading.tabs = std::max(reading.tabs, visit.tabs);
  reading.windows = std::max(reading.windows, visit.windows);
  reading.left = false;
  reading.visits.push_back(visit.id);
  db.each<Instant, std::string_view, double>(
      "SELECT time, type, amount FROM events WHERE visit = ? ORDER BY id",
      [&](Instant time, std::string_view name, double amount) {
        const EventType type = named<EventType>(kEventNames, name).value_or(EventType::title);
        reading.seen.set(static_cast<std::size_t>(type));
        if (type == EventType::leave || type == EventType::come_back) reading.left = type == EventType::leave;
        if (type >= EventType::upvote && type <= EventType::unvote && time >= reading.voted) {
          reading.vote =
              static_cast<int>(type == EventType::upvote) - static_cast<int>(type == EventType::downvote);
          reading.voted = time;
        }
        if (type == EventType::scroll) reading.scroll = std::max(reading.scroll, amount);
        if (type == EventType::attention) {
          reading.seconds = reading.seconds.value_or(0) + amount / 1000;
          reading.last_active = std::max(reading.last_active, time);
        } else if (type == EventType::idle) {
          reading.seconds = reading.seconds.value_or(0) + std::min(amount / 1000, kIdleReadingSeconds);
        }
      },
      visit.id);
}

class Walk {
 public:
  Walk(Database& db, Trail& trail, std::string engine_host)
      : db_(db), trail_(trail), engine_host_(std::move(engine_host)) {}

  void run() {
    for (Visit& visit : children(db_, trail_.search)) queue_.push_back({.visit = std::move(visit)});
    for (std::size_t count = 0; count < kMaxVisits && !queue_.empty(); ++count) {
      Step step = std::move(queue_.front());
      queue_.pop_front();
      take(std::move(step));
    }
  }

 private:
  void take(Step step) {
    if (!step.visit.via.empty()) step.aliases.push_back(step.visit.via);
    std::vector<Visit> next = step.steps < kMaxSteps ? children(db_, step.visit.id) : std::vector<Visit>();
    const auto redirect = std::ranges::find_if(next, [&](const Visit& visit) {
      return visit.how == name_of(How::redirect) && visit.time - step.visit.time <= kMaxRedirectDelay;
    });
    if (redirect != next.end()) {
      step.aliases.push_back(step.visit.url);
      queue_.push_front(
          {std::move(*redirect), step.hops, step.steps + 1, step.parent, std::move(step.aliases)});
      return;
    }
    const std::optional<std::size_t> index = reading_for(step);
    if (!index) return;
    add_events(db_, step.visit, trail_.readings[*index]);
    for (Visit& visit : next) {
      if (step.hops < kMaxHops && visit.how != name_of(How::redirect) &&
          visit.time - trail_.readings[*index].last_active <= kMaxLinkDelay) {
        queue_.push_back({std::move(visit), step.hops + 1, step.steps + 1, index});
      }
    }
  }

  std::optional<std::size_t> reading_for(const Step& step) {
    std::optional<Url> url = parse_url(step.visit.url);
    for (const std::string& text : step.aliases) {
      if (std::optional<Url> alias = parse_url(text); alias && listed(*alias) != nullptr) {
        url = std::move(alias);
        break;
      }
    }
    // The engine's other pages, such as its image search, are not what it found.
    if (!url || (url->host == engine_host_ && listed(*url) == nullptr)) return std::nullopt;
    const PageKey page = page_key(*url);
    auto reading = std::ranges::find(trail_.readings, page, &Reading::page);
    if (reading == trail_.readings.end()) {
      reading = trail_.readings.insert(reading,
                                       {.url = *url, .page = page, .hops = step.hops, .parent = step.parent});
      if (const Listed* result = step.hops == 1 ? listed(*url) : nullptr) reading->place = result->place;
      reading->text_bytes =
          db_.count("SELECT length(body) FROM texts WHERE page = ? AND origin = 'browser'", page);
    }
    if (!step.visit.title.empty()) {
      reading->title = step.visit.title;
    } else if (const Listed* result = reading->title.empty() ? listed(*url) : nullptr) {
      reading->title = result->title;
    }
    return reading - trail_.readings.begin();
  }

  const Listed* listed(const Url& url) {
    if (!listed_) listed_ = listed_results(db_, trail_.search);
    const auto found = listed_->find(page_key(url));
    return found == listed_->end() ? nullptr : &found->second;
  }

  Database& db_;
  Trail& trail_;
  std::string engine_host_;
  std::deque<Step> queue_;
  std::optional<std::map<PageKey, Listed>> listed_;  // Read when first needed.
};

}  // namespace

Trail read_trail(Database& db, SearchId search) {
  Trail trail{.search = search, .ends_session = ends_session(db, search)};
  std::string address;
  if (auto row = db.row<Instant, std::string, std::string, bool, std::string>(
          "SELECT searches.time, engine, query, imported, url FROM searches JOIN visits USING (id) "
          "JOIN sources ON sources.id = source WHERE searches.id = ? AND NOT hidden",
          search)) {
    std::tie(trail.time, trail.engine, trail.query, trail.imported, address) = *std::move(row);
    Walk(db, trail, parse_url(address).value_or(Url()).host).run();
  }
  return trail;
}

std::optional<SearchId> search_behind(Database& db, VisitId visit) {
  std::optional<VisitId> at = visit;
  for (int steps = 0; at && steps <= kMaxSteps; ++steps) {
    if (db.count("SELECT 1 FROM searches WHERE id = ?", *at) != 0) return at;
    at = db.value<VisitId>("SELECT parent FROM visits WHERE id = ? AND parent IS NOT NULL", *at);
  }
  return std::nullopt;
}

}  // namespace waymark
