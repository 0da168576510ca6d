#pragma once

#include <string>
#include <vector>

namespace waymark {

struct Result {
  std::string url;
  std::string title;
  std::string snippet;
  double score = 0;
  bool added = false;
  std::vector<std::string> reasons;
};

}  // namespace waymark
