#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/url.hpp"

namespace waymark {

// What looks secret or personal in a mark, in words for its owner. It errs towards flagging, since a flag
// only asks for a closer look. The kinds of sign follow Brave's Web Discovery Project. On a host that the
// member has named internal, a local name or a port is no news. In a URL that a search engine `listed`, a
// part such as "admin" is what the page is about.
std::vector<std::string> screen(std::string_view query, const Url& url, std::string_view title,
                                bool internal = false, bool listed = false);

// An address, or a name that only a private network knows.
bool is_private_host(const std::string& host);

}  // namespace waymark
