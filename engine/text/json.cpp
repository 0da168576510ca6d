#include "text/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <bit>
#include <cmath>

namespace waymark {
namespace {

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kKeptParserBytes = std::size_t{1} << 20;

}  // namespace

JsonDocument::JsonDocument(std::string_view text) : document_(std::make_shared<simdjson::dom::document>()) {
  if (constexpr std::string_view kByteOrderMark = "\uFEFF"; text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  // The thread's parser keeps its buffers, so large texts get one of their own.
  thread_local simdjson::dom::parser kept;
  simdjson::dom::parser own;
  simdjson::dom::parser& parser = text.size() > kKeptParserBytes ? own : kept;
  simdjson::error_code error = simdjson::SUCCESS;
  if (parser.max_depth() != kMaxDepth) error = parser.allocate(text.size(), kMaxDepth);
  if (error == simdjson::SUCCESS)
    error = parser.parse_into_document(*document_, text.data(), text.size()).error();
  if (error == simdjson::DEPTH_ERROR) {
    throw std::invalid_argument(fmt::format("JSON is nested over the limit of {} levels", kMaxDepth));
  }
  if (error != simdjson::SUCCESS) {
    throw std::invalid_argument(fmt::format("not valid JSON: {}", simdjson::error_message(error)));
  }
}

JsonValue JsonDocument::root() const { return {document_->root(), ""}; }

JsonValue::JsonValue(const simdjson::dom::element& element, std::string path)
    : element_(std::bit_cast<Bytes<16>>(element)), path_(std::move(path)) {}

simdjson::dom::element JsonValue::element() const { return std::bit_cast<simdjson::dom::element>(element_); }

std::string JsonValue::path_to(std::string_view key) const {
  return (path_.empty() ? std::string() : path_ + '.').append(key);
}

void JsonValue::reject(std::string_view problem) const {
  throw std::invalid_argument(fmt::format("{} {}", path_.empty() ? "the value" : path_, problem));
}

bool JsonValue::is_object() const { return element().is_object(); }
bool JsonValue::is_array() const { return element().is_array(); }
bool JsonValue::is_text() const { return element().is_string(); }
bool JsonValue::is_number() const { return element().is_number(); }

std::string_view JsonValue::text() const {
  if (!is_text()) reject("must be a string");
  return element().get_string().value_unsafe();
}

bool JsonValue::boolean() const {
  if (!element().is_bool()) reject("must be true or false");
  return element().get_bool().value_unsafe();
}

double JsonValue::number(double min, double max) const {
  if (!is_number()) reject("must be a number");
  const double value = element().get_double().value_unsafe();
  if (value < min) reject(fmt::format("must be at least {}", min));
  if (value > max) reject(fmt::format("must be at most {}", max));
  return value;
}

std::int64_t JsonValue::integer(std::int64_t min, std::int64_t max) const {
  constexpr double kExact = 0x1p53;  // JSON's portable integers end here.
  const double value =
      number(std::max(static_cast<double>(min), -kExact), std::min(static_cast<double>(max), kExact));
  if (value != std::floor(value)) reject("must be a whole number");
  return static_cast<std::int64_t>(value);
}

std::vector<JsonValue> JsonValue::items(std::size_t max) const {
  if (!is_array()) reject("must be an array");
  const simdjson::dom::array array = element().get_array().value_unsafe();
  if (array.size() > max) reject(fmt::format("is over the limit of {} items", max));
  std::vector<JsonValue> items;
  items.reserve(array.size());
  for (const simdjson::dom::element item : array) {
    items.push_back({item, fmt::format("{}[{}]", path_, items.size())});
  }
  return items;
}

std::vector<std::string_view> JsonValue::keys() const {
  if (!is_object()) reject("must be an object");
  std::vector<std::string_view> keys;
  const simdjson::dom::object object = element().get_object().value_unsafe();
  for (const simdjson::dom::key_value_pair member : object) keys.push_back(member.key);
  return keys;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  if (!is_object()) reject("must be an object");
  simdjson::dom::element member;
  if (element()[key].get(member) != simdjson::SUCCESS || member.is_null()) return std::nullopt;
  return JsonValue(member, path_to(key));
}

JsonValue JsonValue::operator[](std::string_view key) const {
  std::optional<JsonValue> member = find(key);
  if (!member) throw std::invalid_argument(path_to(key) + " is missing");
  return *std::move(member);
}

std::string_view JsonValue::text_or(std::string_view key, std::string_view absent) const {
  const std::optional<JsonValue> member = find(key);
  return member ? member->text() : absent;
}

JsonValue JsonValue::as_root() const { return {element(), ""}; }

std::string JsonValue::dump() const { return simdjson::minify(element()); }

}  // namespace waymark
