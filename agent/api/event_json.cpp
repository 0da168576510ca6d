#include "api/event_json.hpp"

#include <fmt/format.h>

#include "pages/texts.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxIdBytes = 64;
constexpr std::size_t kMaxResults = 1000;

std::optional<std::int64_t> optional_integer(const JsonValue& json, std::string_view key) {
  const std::optional<JsonValue> value = json.find(key);
  return value ? std::optional(value->integer()) : std::nullopt;
}

}  // namespace

std::size_t read_choice(const JsonValue& json, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, json.text());
  if (found == names.end()) json.reject(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

Arrival read_arrival(const JsonValue& json, std::optional<Url> url) {
  return {.url = std::move(url),
          .via = parse_url(json.text_or("via")),
          .title = clean_text(json.text_or("title")),
          .from = std::string(json.text_or("from")),
          .how = read_name<How>(json["how"], kHowNames),
          .tab = optional_integer(json, "tab"),
          .window = optional_integer(json, "window"),
          .tabs = optional_integer(json, "tabs"),
          .windows = optional_integer(json, "windows")};
}

std::string read_id(const JsonValue& json) {
  if (json.text().empty() || json.text().size() > kMaxIdBytes) json.reject("must have 1 to 64 bytes");
  return std::string(json.text());
}

Instant read_millis(const JsonValue& json) {
  return Instant(Millis(json.integer(0, kEndOfTime.time_since_epoch().count() - 1)));
}

Url read_url(const JsonValue& json) {
  std::optional<Url> url = parse_url(json.text());
  if (!url) json.reject("must be an http or https URL of at most 8,192 bytes");
  return *std::move(url);
}

Search read_search(const JsonValue& json, std::string engine) {
  Search search{std::move(engine), clean_text(json["query"].text())};
  if (search.query.empty()) json["query"].reject("is empty");
  const std::optional<JsonValue> results = json.find("results");
  std::int64_t place = 0;
  for (const JsonValue& result : results ? results->items(kMaxResults) : std::vector<JsonValue>()) {
    ++place;
    // A result that is not a web page keeps its place, and is not stored.
    if (std::optional<Url> url = parse_url(result.text_or("url"))) {
      search.results.push_back({*std::move(url), clean_text(result.text_or("title")),
                                clean_text(result.text_or("snippet")), place,
                                optional_integer(result, "rank").value_or(place)});
    }
  }
  return search;
}

Event read_event(const JsonValue& json) {
  Event event{read_id(json["id"]), read_id(json["visit"]), read_millis(json["time"]),
              read_name<EventType>(
                  json["type"], std::span(kEventNames).first(static_cast<std::size_t>(EventType::upvote)))};
  switch (event.type) {
    case EventType::visit:
      event.detail = read_arrival(json, read_url(json["url"]));
      break;
    case EventType::title:
      event.detail = Title{clean_text(json["title"].text())};
      break;
    case EventType::text:
      event.detail = pack_text(json["text"].text());
      break;
    case EventType::search:
      event.detail = read_search(json, clean_text(json["engine"].text(), kMaxNameBytes));
      break;
    case EventType::attention:
    case EventType::idle:
      event.amount = json["ms"].number(0, kMaxSpanMillis);
      break;
    case EventType::scroll:
      event.amount = json["depth"].number(0, 1);
      break;
    default:
      break;
  }
  return event;
}

}  // namespace waymark
