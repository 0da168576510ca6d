#pragma once

#include "extract/document.hpp"

namespace waymark {

// The main text of a page in UTF-8, without scripts, navigation, forms or hidden parts. Gumbo takes quadratic
// time on deep nesting and aborts on some malformed pages, so the agent leaves this to a child process.
Document parse_html(std::string_view html);

// That child: `waymark fetch --read-html`, from standard input to standard output.
void filter_html();

// Runs it. `charset` is the server's word, if any. Throws NoText.
Document read_html(std::string_view bytes, const std::string& charset);

}  // namespace waymark
