// The operators of a query. Whatever does not form one is plain words, so any text is a query.
#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace waymark {

inline constexpr std::size_t kMaxQueryBytes = 4096;

enum class Need : std::uint8_t { optional, required, excluded };
enum class Field : std::uint8_t { anywhere, title, site };

// Quoted text, or what stands between two spaces.
struct Operand {
  std::string_view text;  // Within ParsedQuery::text.
  Field field = Field::anywhere;
  bool quoted = false;
};

struct Condition {
  Need need = Need::optional;
  absl::InlinedVector<Operand, 1> any;
};

class ParsedQuery {
 public:
  ParsedQuery(std::string_view query, Instant now);
  ParsedQuery(const ParsedQuery&) = delete;
  ParsedQuery& operator=(const ParsedQuery&) = delete;

  const std::string text;  // Cleaned.
  absl::InlinedVector<Condition, 6> conditions;
  std::optional<Instant> after;
  std::optional<Instant> before;
  std::vector<std::string> notes;  // For the user.

 private:
  bool take_date(std::string_view& rest, Instant now);
};

}  // namespace waymark
