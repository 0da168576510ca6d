// What the formats' records have in common. A bad value throws std::invalid_argument.
#pragma once

#include <optional>
#include <vector>

#include "activity/event.hpp"
#include "text/json.hpp"

namespace waymark {

// It follows from the content, so that importing a record again adds nothing.
std::string make_id(Instant time, std::string_view context, std::string_view text);

Event visit_event(const std::string& visit, Instant time, Arrival arrival);

// The events of staying on a page for this long, and leaving it.
void add_stay(const std::string& visit, Instant arrived, double millis, std::vector<Event>& events);

// The error quotes the text.
Url web_url(std::string_view text);

// From a number, or from a string, in which JSON carries all 64 bits.
std::int64_t read_long(const JsonValue& json);

Instant read_time(const JsonValue& json);
std::optional<Instant> optional_time(const JsonValue& json, std::string_view key);

// Empty unless it is after 1970 and before the end of time.
std::optional<Instant> plausible_time(std::int64_t millis);
inline constexpr std::int64_t kMillisFrom1601To1970 = 11'644'473'600'000;

// "Work / Databases"
std::string subfolder(std::string_view folder, std::string_view name);

}  // namespace waymark
