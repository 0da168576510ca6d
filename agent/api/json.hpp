// JSON that the agent and its clients write. What the agent reads goes through text/json.hpp.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace waymark {

using Json = nlohmann::ordered_json;

// File names and arguments need not be UTF-8; their stray bytes become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline double rounded(double value) { return std::round(value * 1e4) / 1e4 + 0.0; }

template <class Range, class Convert>
Json json_array(Range&& range, Convert convert) {
  Json array = Json::array();
  for (auto&& item : std::forward<Range>(range)) array.push_back(convert(item));
  return array;
}

}  // namespace waymark
