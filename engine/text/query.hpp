// What a query typed into a web search engine is about, and how it was put.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace waymark {

using Term = std::uint32_t;                  // The hash of a stem.
using Terms = absl::InlinedVector<Term, 6>;  // Sorted and distinct.

inline constexpr std::size_t kMaxTerms = 32;

// The query without its operators, excluded words and filters such as site:.
std::string query_subject(std::string_view query);

// The words of that. Stop words are among them only if there is nothing else.
std::vector<std::string> content_words(std::string_view query);

// Those of the first kMaxTerms content words.
Terms query_terms(std::string_view query);

// The stored form.
std::string pack_terms(const Terms& terms);
Terms unpack_terms(std::string_view bytes);

struct QueryStyle {
  bool phrase = false;     // Quotation marks.
  bool operators = false;  // OR, AND, +word, -word, site: and the like.
};
QueryStyle query_style(std::string_view query);

}  // namespace waymark
