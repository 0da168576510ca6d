#include "text/dates.hpp"

#include <absl/strings/ascii.h>

#include <boost/date_time/c_local_time_adjustor.hpp>
#include <boost/date_time/posix_time/posix_time.hpp>
#include <optional>
#include <regex>
#include <stdexcept>

#include "text/calendar_days.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

namespace calendar = boost::gregorian;
namespace posix = boost::posix_time;

constexpr std::size_t kMaxDateBytes = 64;

posix::ptime to_posix(Instant time) {
  return posix::from_time_t(0) + posix::milliseconds(time.time_since_epoch().count());
}

Instant to_instant(posix::ptime time) {
  return Instant(Millis((time - posix::from_time_t(0)).total_milliseconds()));
}

Instant from_local(posix::ptime time) {
  std::tm fields = posix::to_tm(time);
  return Instant(std::chrono::seconds(std::mktime(&fields)) +
                 Millis(time.time_of_day().total_milliseconds() % 1000));
}

int number(const std::ssub_match& digits) { return digits.matched ? std::stoi(digits) : 0; }

std::string normalized(std::string_view text) {
  return absl::AsciiStrToLower(clean_text(text, kMaxDateBytes));
}

std::optional<Instant> read_time(const std::string& text) {
  static const std::regex pattern(R"((\d{4})[-/.](\d\d?)[-/.](\d\d?))"
                                  R"((?:[t ]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d|60)(?:[.,](\d+))?)?)"
                                  R"( ?(z|utc|gmt|([-+])([01]\d)(?::?([0-5]\d))?)?)?)");
  std::smatch field;
  if (!std::regex_match(text, field, pattern)) return std::nullopt;
  try {
    const auto part = [&](int index) { return static_cast<std::uint16_t>(number(field[index])); };
    const posix::ptime time(calendar::date(part(1), part(2), part(3)),
                            posix::time_duration(part(4), part(5), part(6)) +
                                posix::milliseconds(std::stoi((field[7].str() + "000").substr(0, 3))));
    if (!field[8].matched) return from_local(time);
    return to_instant(time - posix::time_duration(part(10), part(11), 0) * (field[9] == "-" ? -1 : 1));
  } catch (const std::out_of_range&) {
    return std::nullopt;  // No such day.
  }
}

std::optional<Instant> read_age(const std::string& text, Instant now) {
  static const std::regex pattern(
      R"((?:(?:last )?(\d{1,4}) ?|last ))"
      R"((?:(s|sec|second)|(m|min|minute)|(h|hr|hour)|(d|day)|(w|week)|(mo|month)|(y|year))s?(?: ago)?)");
  std::smatch field;
  if (!std::regex_match(text, field, pattern) || text.ends_with("ms")) return std::nullopt;
  const int count = field[1].matched ? number(field[1]) : 1;
  using namespace std::chrono;
  int group = 2;
  for (const Millis unit : std::initializer_list<Millis>{1s, 1min, 1h, days(1), weeks(1)}) {
    if (field[group++].matched) return now - count * unit;
  }
  constexpr int kCenturyOfMonths = 1200;
  const int months_ago = field[group].matched ? count : count * 12;
  return to_instant(to_posix(now) - calendar::months(std::min(months_ago, kCenturyOfMonths)));
}

}  // namespace

Instant parse_time(std::string_view text) {
  const std::optional<Instant> time = read_time(normalized(text));
  if (time && *time >= Instant() && *time < kEndOfTime) return *time;
  throw std::invalid_argument("\"" + clean_text(text, kMaxDateBytes) +
                              "\" is not a time from 1970 to 2148 written as 2026-01-05T09:00:00Z");
}

std::optional<Instant> read_since(std::string_view text, Instant now) {
  const std::string typed = normalized(text);
  if (const std::optional<Instant> time = read_age(typed, now)) return time;
  if (const std::optional<Instant> time = read_time(typed)) return time;
  const calendar::date today =
      boost::date_time::c_local_adjustor<posix::ptime>::utc_to_local(to_posix(now)).date();
  const std::optional<calendar::date> day = read_day(typed, today);
  return day ? std::optional(from_local(posix::ptime(*day))) : std::nullopt;
}

Instant parse_since(std::string_view text, Instant now) {
  if (const std::optional<Instant> time = read_since(text, now)) return *time;
  throw std::invalid_argument("\"" + clean_text(text, kMaxDateBytes) +
                              "\" is not a time; try 2026-01-05, 2026-01-05T09:00Z, yesterday or 7d");
}

std::string format_time(Instant time) {
  return posix::to_iso_extended_string(to_posix(std::chrono::floor<std::chrono::seconds>(time))) + 'Z';
}

std::string format_day(Day day) { return calendar::to_iso_extended_string(to_posix(day).date()); }

}  // namespace waymark
