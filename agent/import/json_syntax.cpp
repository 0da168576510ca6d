#include "import/json_syntax.hpp"

#include <fmt/format.h>

#include "api/json.hpp"
#include "text/clean.hpp"

namespace waymark {

// simdjson does not know the place, so a slower parser looks again.
JsonDocument parse_json(std::string_view text) try {
  return JsonDocument(text);
} catch (const std::invalid_argument&) {
  try {
    std::ignore = Json::parse(text, [](int, Json::parse_event_t, Json&) { return false; });
  } catch (const Json::exception& error) {
    constexpr std::size_t kQuotedBytes = 200;
    const std::string_view message = error.what();
    const std::size_t place = message.find(text.find('\n') == std::string_view::npos ? "column " : "line ");
    throw std::invalid_argument(
        place == std::string_view::npos
            ? "not valid JSON: a number is too large"
            : fmt::format("not valid JSON at {}", clean_text(message.substr(place), kQuotedBytes)));
  }
  throw;
}

}  // namespace waymark
