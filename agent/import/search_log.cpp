#include "import/search_log.hpp"

#include <fmt/format.h>

#include "api/event_json.hpp"
#include "import/line_reader.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"

namespace waymark {
namespace {

constexpr std::size_t kEventsPerTurn = 4096;
constexpr std::size_t kResultsPerTurn = 20000;
constexpr std::size_t kPagesPerTurn = 256;
constexpr std::size_t kMaxProblems = 100;
constexpr std::size_t kMaxClicks = 1000;
constexpr double kMaxDwellSeconds = 86400;
constexpr const char* kIsAnArray = "it starts a JSON array; jq -c '.[]' puts each item on a line";

// The time comes first, so that a log's ids fall next to each other in the database's indexes.
std::string make_id(Instant time, std::string_view context, std::string_view text) {
  return fmt::format("{:011x}{}", time.time_since_epoch().count(),
                     to_hex(view(digest<10>(fmt::format("{}\n{}", context, text)))));
}

Instant read_time(const JsonValue& json) try {
  return parse_time(json.text());
} catch (const std::invalid_argument&) {
  if (!json.is_text()) throw;
  json.reject(
      fmt::format("must be written as 2026-01-05T09:00:00Z, not {}", clean_text(json.dump(), kMaxNameBytes)));
}

void add_click(const JsonValue& click, const std::string& search, Instant searched,
               std::vector<Event>& events) {
  const Url url = read_url(click["url"]);
  const std::optional<JsonValue> clicked = click.find("time");
  const std::optional<JsonValue> dwell = click.find("dwell");
  const Instant time = clicked ? read_time(*clicked) : searched;
  const double millis =
      dwell ? 1000 * std::min(dwell->number(0, std::numeric_limits<double>::max()), kMaxDwellSeconds) : 0;
  const std::string visit = make_id(time, search, url.text());
  events.push_back(
      {visit + 'v', visit, time, EventType::visit, 0,
       Arrival{.url = url, .title = clean_text(click.text_or("title")), .from = search, .how = How::link}});
  if (!dwell) return;
  const Instant left = time + Millis(std::llround(millis));
  events.push_back({visit + 'a', visit, left, EventType::attention, millis});
  events.push_back({visit + 'l', visit, left, EventType::leave});
}

PageText read_page(const JsonValue& line) {
  const std::optional<JsonValue> time = line.find("time");
  return {.url = read_url(line["url"]),
          .title = clean_text(line.text_or("title")),
          .text = pack_text(line["text"].text()),
          .time = time ? std::optional(read_time(*time)) : std::nullopt};
}

class Importer {
 public:
  Importer(Agent& agent, ImportReport& report)
      : profile_(agent.profile), indexer_(agent.indexer), report_(report) {}

  void take(std::string_view text, std::size_t line) {
    std::vector<std::string> problems;
    try {
      const JsonDocument document(text);
      if (document.root().is_object() && document.root().find("url")) {
        pages_.push_back(read_page(document.root()));
      } else {
        std::vector<Event> events = events_of_search(document.root(), problems);
        results_ += std::get<Search>(events[1].detail).results.size();
        std::ranges::move(events, std::back_inserter(events_));
      }
    } catch (const std::invalid_argument& error) {
      problems.emplace_back(error.what());
      if (line == 1 && text.find('[') < text.find('{')) problems.back() = kIsAnArray;
    }
    for (std::string& reason : problems) {
      if (++report_.skipped <= kMaxProblems) report_.problems.push_back({line, std::move(reason)});
    }
    if (events_.size() >= kEventsPerTurn || results_ >= kResultsPerTurn || pages_.size() >= kPagesPerTurn)
      flush();
  }

  void flush() {
    const std::vector<Event> events = std::exchange(events_, {});
    const std::vector<PageText> pages = std::exchange(pages_, {});
    results_ = 0;
    const std::vector<Fate> kept = profile_.lock()->keep(pages);
    report_.pages += std::ranges::count(kept, Fate::stored);
    report_.repeated += std::ranges::count(kept, Fate::repeated);
    report_.blocked += std::ranges::count(kept, Fate::dropped);
    indexer_.nudge();
    if (events.empty()) return;
    const std::vector<Fate> fates = profile_.lock()->record({"search log", true}, events);
    for (std::size_t index = 0; index < events.size(); ++index) {
      const auto* arrival = std::get_if<Arrival>(&events[index].detail);
      if (events[index].type == EventType::search) {
        ++(fates[index] == Fate::stored ? report_.searches : report_.repeated);
      } else if (arrival != nullptr && arrival->url && fates[index] != Fate::repeated) {
        ++(fates[index] == Fate::stored ? report_.visits : report_.blocked);
      }
    }
  }

 private:
  SharedProfile& profile_;
  Indexer& indexer_;
  ImportReport& report_;
  std::vector<PageText> pages_;
  std::vector<Event> events_;
  std::size_t results_ = 0;
};

}  // namespace

std::vector<Event> events_of_search(const JsonValue& line, std::vector<std::string>& problems) {
  if (!line.is_object()) throw std::invalid_argument("a line must be one JSON object");
  Search search = read_search(line, "");
  const Instant time = read_time(line["time"]);
  const std::optional<JsonValue> member = line.find("member");
  const std::string visit = make_id(time, member ? member->dump() : "", search.query);
  std::vector<Event> events;
  events.push_back({visit + 'v', visit, time, EventType::visit, 0, Arrival{}});
  events.push_back({visit + 's', visit, time, EventType::search, 0, std::move(search)});
  const std::optional<JsonValue> clicks = line.find("clicks");
  for (const JsonValue& click : clicks ? clicks->items(kMaxClicks) : std::vector<JsonValue>()) {
    try {
      add_click(click, visit, time, events);
    } catch (const std::invalid_argument& error) {
      problems.emplace_back(error.what());
    }
  }
  return events;
}

ImportReport import_search_log(Agent& agent, const std::filesystem::path& path, const std::string& name) {
  ImportReport report;
  Importer importer(agent, report);
  const auto finish = [&] {
    importer.flush();
    agent.profile.lock()->settle();
    agent.indexer.catch_up();
  };
  LineReader lines(path, name);
  try {
    while (const std::optional<std::string_view> line = lines.next()) {
      if (line->find_first_not_of(" \t\r") != std::string_view::npos) importer.take(*line, lines.line());
    }
  } catch (...) {
    finish();
    throw;
  }
  finish();
  if (report.searches + report.pages + report.repeated == 0 && report.skipped > 0) {
    throw std::invalid_argument(fmt::format("{} is not a search log in JSON Lines: line {}: {}", name,
                                            report.problems[0].line, report.problems[0].reason));
  }
  return report;
}

}  // namespace waymark
