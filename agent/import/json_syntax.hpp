#pragma once

#include "text/json.hpp"

namespace waymark {

// As JsonDocument does, but the error says where the text goes wrong, and how.
JsonDocument parse_json(std::string_view text);

}  // namespace waymark
