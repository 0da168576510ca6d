#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/url.hpp"

namespace waymark {

// What looks secret or personal in a mark, in words for its owner. It errs towards flagging, since a flag
// only asks for a closer look. The kinds of sign follow Brave's Web Discovery Project.
std::vector<std::string> screen(std::string_view query, const Url& url, std::string_view title);

}  // namespace waymark
