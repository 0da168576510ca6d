// XML cannot hold most control characters, not even as references. As in Office Open XML, each is written as
// _xHHHH_, and so is an underscore that would look like the start of one.
#pragma once

#include <string>
#include <string_view>

namespace waymark {

std::string escape_for_xml(std::string_view text);
std::string unescape_from_xml(std::string_view text);

}  // namespace waymark
