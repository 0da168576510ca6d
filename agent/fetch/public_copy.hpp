#pragma once

#include "extract/document.hpp"
#include "fetch/timid_fetch.hpp"

namespace waymark {

// The text in the answer to a request for `url`, whose title in the browser was `title`. Throws NoText, also
// for a sign-in or error page that stands in for the page.
Document read_public_copy(const Response& response, const Url& url, std::string_view title);

}  // namespace waymark
