#include "text/calendar_days.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <vector>

namespace waymark {
namespace {

namespace calendar = boost::gregorian;

constexpr int kFirstYear = 1970;
constexpr int kLastYear = 2148;
constexpr int kMonths = 12;

// Which of a Boost type's values has this name, or the first three letters or more of it.
template <class Named>
std::optional<std::uint16_t> named(const std::string& word, std::uint16_t first, std::uint16_t last) {
  for (std::uint16_t value = first; value <= last && word.size() >= 3; ++value) {
    if (absl::AsciiStrToLower(Named(value).as_long_string()).starts_with(word)) return value;
  }
  return std::nullopt;
}

std::optional<calendar::date> read_relative(const std::string& text, calendar::date today) {
  if (text == "today") return today;
  if (text == "yesterday") return today - calendar::days(1);
  if (text == "this week") return calendar::previous_weekday(today, calendar::greg_weekday(calendar::Monday));
  if (text == "this month") return calendar::date(today.year(), today.month(), 1);
  if (text == "this year") return calendar::date(today.year(), 1, 1);
  const bool last = text.starts_with("last ");
  const auto weekday =
      named<calendar::greg_weekday>(text.substr(last ? 5 : 0), calendar::Sunday, calendar::Saturday);
  if (!weekday) return std::nullopt;
  return calendar::previous_weekday(today - calendar::days(last ? 1 : 0), calendar::greg_weekday(*weekday));
}

struct Fields {
  int year = 0;
  int month = 0;
  std::vector<int> numbers;  // The others, in order.
  bool year_first = false;
};

std::optional<Fields> read_fields(const std::string& text) {
  Fields fields;
  const std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar(" ,./-_"), absl::SkipEmpty());
  for (std::string word : words) {
    if (const auto month = named<calendar::greg_month>(word, 1, kMonths); month && fields.month == 0) {
      fields.month = *month;
      continue;
    }
    if (word.ends_with("st") || word.ends_with("nd") || word.ends_with("rd") || word.ends_with("th"))
      word.resize(word.size() - 2);
    int number = 0;
    if (!absl::SimpleAtoi(word, &number)) return std::nullopt;
    if (word.size() == 8 && words.size() == 1)
      return Fields{number / 10000, 0, {number / 100 % 100, number % 100}, true};
    if (word.size() == 4 && fields.year == 0 && number > 0) {
      fields.year = number;
      fields.year_first = fields.numbers.empty();
    } else if (word.size() <= 2) {
      fields.numbers.push_back(number);
    } else {
      return std::nullopt;
    }
  }
  return fields;
}

// The month and the day.
std::optional<std::pair<int, int>> place_in_year(const Fields& fields, bool dotted) {
  const std::vector<int>& numbers = fields.numbers;
  if (fields.month != 0)
    return numbers.size() <= 1 ? std::optional(std::pair(fields.month, numbers.empty() ? 1 : numbers[0]))
                               : std::nullopt;
  if (fields.year == 0 || numbers.size() > 2) return std::nullopt;
  if (numbers.size() < 2) return std::pair(numbers.empty() ? 1 : numbers[0], 1);
  if (fields.year_first || numbers[1] > kMonths) return std::pair(numbers[0], numbers[1]);
  // Those who write dots put the day first; with slashes, either is common.
  if (dotted || numbers[0] > kMonths || numbers[0] == numbers[1]) return std::pair(numbers[1], numbers[0]);
  return std::nullopt;
}

}  // namespace

std::optional<calendar::date> read_day(const std::string& text, calendar::date today) try {
  if (const std::optional<calendar::date> day = read_relative(text, today)) return day;
  const std::optional<Fields> fields = read_fields(text);
  const auto place = fields ? place_in_year(*fields, text.find('.') != std::string::npos) : std::nullopt;
  if (!fields || !place) return std::nullopt;
  const bool to_come = *place > std::pair<int, int>(today.month(), today.day());
  const int year = fields->year != 0 ? fields->year : today.year() - (to_come ? 1 : 0);
  if (year < kFirstYear || year > kLastYear) return std::nullopt;
  return calendar::date(static_cast<std::uint16_t>(year), static_cast<std::uint16_t>(place->first),
                        static_cast<std::uint16_t>(place->second));
} catch (const std::out_of_range&) {
  return std::nullopt;  // No such day.
}

}  // namespace waymark
