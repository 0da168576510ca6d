// Cuts a query to the words that a public page contains, so that it says nothing that the page does not.
#pragma once

#include <string>
#include <string_view>

#include "sharing/vocabulary.hpp"

namespace waymark {

struct CutQuery {
  // In the order typed, without operators, filters, excluded words or quotation marks. Punctuation stays only
  // inside a name that the page spells the same way, such as std::vector.
  std::string text;
  bool whole = false;            // It asks just what was typed.
  bool enough = false;           // Most of what it was about is left.
  bool breaks_negation = false;  // A negation is gone, or what one applied to.
};

CutQuery cut_query(std::string_view query, const Vocabulary& page);

}  // namespace waymark
