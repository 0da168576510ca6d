#pragma once

#include <optional>
#include <vector>

#include "activity/event.hpp"
#include "text/json.hpp"

namespace waymark {

// These throw std::invalid_argument, naming the value at fault.
Event read_event(const JsonValue& json);
std::string read_id(const JsonValue& json);
Instant read_millis(const JsonValue& json);
Url read_url(const JsonValue& json);
Search read_search(const JsonValue& json, std::string engine);

}  // namespace waymark
