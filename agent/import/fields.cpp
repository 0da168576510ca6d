#include "import/fields.hpp"

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <cmath>

#include "api/event_json.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"

namespace waymark {

// The time comes first, so that a file's ids fall next to each other in the database's indexes.
std::string make_id(Instant time, std::string_view context, std::string_view text) {
  return fmt::format("{:011x}{}", time.time_since_epoch().count(),
                     to_hex(view(digest<10>(fmt::format("{}\n{}", context, text)))));
}

Event visit_event(const std::string& visit, Instant time, Arrival arrival) {
  return {visit + 'v', visit, time, EventType::visit, 0, std::move(arrival)};
}

void add_stay(const std::string& visit, Instant arrived, double millis, std::vector<Event>& events) {
  millis = std::min(millis, kMaxSpanMillis);
  const Instant left = std::min(arrived + Millis(std::llround(millis)), kEndOfTime - Millis(1));
  events.push_back({visit + 'a', visit, left, EventType::attention, millis});
  events.push_back({visit + 'l', visit, left, EventType::leave});
}

Url web_url(std::string_view text) {
  constexpr std::size_t kQuotedBytes = 100;
  if (std::optional<Url> url = parse_url(text)) return *std::move(url);
  throw std::invalid_argument(
      fmt::format("\"{}\" is {}", clean_text(text, kQuotedBytes),
                  text.size() > kMaxUrlBytes ? "over the limit of 8,192 bytes" : "not an http or https URL"));
}

std::int64_t read_long(const JsonValue& json) {
  if (json.is_number()) return json.integer();
  std::int64_t value = 0;
  if (!json.is_text() || !absl::SimpleAtoi(std::string(json.text()), &value))
    json.reject("must be a whole number");
  return value;
}

Instant read_time(const JsonValue& json) try {
  // Nearly all are in RFC 3339, which this reads many times faster.
  absl::Time exact;
  if (absl::ParseTime(absl::RFC3339_full, std::string(json.text()), &exact, nullptr)) {
    if (const std::optional<Instant> time = plausible_time(absl::ToUnixMillis(exact))) return *time;
  }
  return parse_time(json.text());
} catch (const std::invalid_argument&) {
  json.reject(
      fmt::format("must be written as 2026-01-05T09:00:00Z, not {}", clean_text(json.dump(), kMaxNameBytes)));
}

std::optional<Instant> optional_time(const JsonValue& json, std::string_view key) {
  const std::optional<JsonValue> time = json.find(key);
  return time ? std::optional(read_time(*time)) : std::nullopt;
}

std::optional<Instant> plausible_time(std::int64_t millis) {
  const Instant time{Millis(millis)};
  return time > Instant() && time < kEndOfTime ? std::optional(time) : std::nullopt;
}

std::string subfolder(std::string_view folder, std::string_view name) {
  return clean_text(fmt::format("{}{}{}", folder, folder.empty() || name.empty() ? "" : " / ", name));
}

}  // namespace waymark
