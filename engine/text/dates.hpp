#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace waymark {

// ISO 8601 and its common relatives: "2026-01-05", "2026/1/5 9:00", "2026-01-05T09:00:07.5+01:00". A time
// without a zone is in the machine's. Throws on anything else, day-first and month-first dates included.
Instant parse_time(std::string_view text);

// What parse_time takes; the start of a day, month or year: "5 Jan 2026", "January 5th", "5.1.2026",
// "2026-01", "2026", "monday", "yesterday", "this week"; or an age: "90m", "2 weeks ago", "last 7 days".
// Without a year it is the latest such day so far. "1/5/2026" is refused unless only one order makes a date.
std::optional<Instant> read_since(std::string_view text, Instant now);
// Throws where that gives nothing.
Instant parse_since(std::string_view text, Instant now);

std::string format_time(Instant time);  // "2026-01-05T09:00:07Z"
std::string format_day(Day day);        // "2026-01-05"

}  // namespace waymark
