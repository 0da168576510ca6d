// The text behind marks, which the index in memory does not hold.
#pragma once

#include <span>
#include <string>

#include "ranking/jury.hpp"

namespace waymark {

struct MarkedPage {
  std::string url;
  std::string title;
};

// Both are empty if the mark was replaced a moment ago.
std::optional<MarkedPage> page_of(Database& db, const Witness& witness);
std::vector<std::string> reasons_for(Database& db, const Finding& finding,
                                     std::span<const std::string> names);

}  // namespace waymark
