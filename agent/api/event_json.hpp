#pragma once

#include <optional>
#include <span>

#include "activity/event.hpp"
#include "text/json.hpp"

namespace waymark {

inline constexpr double kMaxSpanMillis = 86'400'000;  // Of one event's attention or idleness.

// These throw std::invalid_argument, naming the value at fault.
Event read_event(const JsonValue& json);
std::string read_id(const JsonValue& json);
Instant read_millis(const JsonValue& json);
Url read_url(const JsonValue& json);
Search read_search(const JsonValue& json, std::string engine);
Arrival read_arrival(const JsonValue& json, std::optional<Url> url);
std::size_t read_choice(const JsonValue& json, std::span<const std::string_view> names);

template <class Enum>
Enum read_name(const JsonValue& json, std::span<const std::string_view> names) {
  return static_cast<Enum>(read_choice(json, names));
}

}  // namespace waymark
