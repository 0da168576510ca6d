#pragma once

#include <string>
#include <string_view>

namespace waymark {

// What follows the first "charset=" in a Content-Type or a <meta> tag; empty without one.
std::string charset_in(std::string_view text);

// A byte order mark overrides `charset`. Text with neither, or with a charset that ICU does not know, is
// UTF-8 if it can be and else Windows-1252.
std::string to_utf8(std::string_view bytes, const std::string& charset);

}  // namespace waymark
