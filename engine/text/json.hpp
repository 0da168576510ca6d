// Reads JSON into typed values. Every mismatch throws std::invalid_argument with the path of the value, as
// in "results[2].url must be a string".
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace simdjson::dom {
class element;
class document;
}  // namespace simdjson::dom

namespace waymark {

// Valid as long as its JsonDocument, and so are the strings that it returns.
class JsonValue {
 public:
  bool is_object() const;
  bool is_array() const;
  bool is_text() const;
  bool is_number() const;

  std::string_view text() const;
  bool boolean() const;
  double number(double min, double max) const;
  std::int64_t integer(std::int64_t min = std::numeric_limits<std::int64_t>::min(),
                       std::int64_t max = std::numeric_limits<std::int64_t>::max()) const;
  std::vector<JsonValue> items(std::size_t max = std::numeric_limits<std::size_t>::max()) const;
  std::vector<std::string_view> keys() const;

  // A member that is null counts as absent.
  JsonValue operator[](std::string_view key) const;
  std::optional<JsonValue> find(std::string_view key) const;
  std::string_view text_or(std::string_view key, std::string_view absent = "") const;

  // The same value, with paths in errors starting from it.
  JsonValue as_root() const;
  std::string dump() const;
  [[noreturn]] void reject(std::string_view problem) const;

 private:
  friend class JsonDocument;
  JsonValue(const simdjson::dom::element& element, std::string path);
  simdjson::dom::element element() const;
  std::string path_to(std::string_view key) const;

  Bytes<16> element_{};  // Opaque, to keep simdjson's large header out of this one.
  std::string path_;
};

class JsonDocument {
 public:
  explicit JsonDocument(std::string_view text);
  JsonValue root() const;

 private:
  std::shared_ptr<simdjson::dom::document> document_;
};

}  // namespace waymark
