#pragma once

#include <string>
#include <string_view>

namespace waymark {

// `text` without the credential and tracking parameters of schemas/url-parameters.json. A parameter is
// NAME=VALUE after one of `separators`.
std::string cut_parameters(std::string_view text, std::string_view separators);

}  // namespace waymark
