#include "import/search_log.hpp"

#include "api/event_json.hpp"
#include "import/fields.hpp"
#include "privacy/subjects.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxClicks = 1000;

void add_click(const JsonValue& click, const std::string& search, Instant searched,
               std::vector<Event>& events) {
  const Url url = read_url(click["url"]);
  const Instant time = optional_time(click, "time").value_or(searched);
  const std::optional<JsonValue> dwell = click.find("dwell");
  const double millis = dwell ? 1000 * dwell->number(0, std::numeric_limits<double>::max()) : 0;
  const std::string visit = make_id(time, search, url.text());
  events.push_back(visit_event(
      visit, time,
      {.url = url, .title = clean_text(click.text_or("title")), .from = search, .how = How::link}));
  if (dwell) add_stay(visit, time, millis, events);
}

}  // namespace

std::vector<Event> events_of_search(const JsonValue& line, std::vector<std::string>& problems) {
  Search search = read_search(line, "");
  const Instant time = read_time(line["time"]);
  const std::optional<JsonValue> member = line.find("member");
  const std::string visit = make_id(time, member ? member->dump() : "", composed_query(search.query));
  std::vector<Event> events;
  events.push_back(visit_event(visit, time, {}));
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

}  // namespace waymark
