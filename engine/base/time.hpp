// The engine never reads a clock: callers pass the time in.
#pragma once

#include <chrono>

namespace waymark {

using Millis = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Millis>;
using Day = std::chrono::sys_days;

inline Day day_of(Instant time) { return std::chrono::floor<std::chrono::days>(time); }

// Days since 1970.
inline Day day_from_number(std::int64_t number) { return Day(std::chrono::days(number)); }
inline std::uint32_t day_number(Day day) {
  return static_cast<std::uint32_t>(day.time_since_epoch().count());
}

inline double seconds_of(Millis span) { return std::chrono::duration<double>(span).count(); }

// Times lie between 1970 and this one, so that every day fits a record's 16 bits.
inline constexpr Instant kEndOfTime{Day(std::chrono::days(0xffff))};

}  // namespace waymark
