// The readable part of a file from the web. Parsing runs in a child process, under limits.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "os/filter.hpp"

namespace waymark {

// Each line has been through clean_text.
struct Document {
  std::string title;
  std::string text;
  bool asks_for_password = false;
  bool noindex = false;  // It asks search engines not to list it.
};

// Says why there is no text, in words for the user that hold nothing of the page.
struct NoText : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whether the value of a robots tag or header asks for that.
bool says_noindex(std::string_view directives);

// Without empty lines.
std::string clean_lines(std::string_view text);

// The program's output for `bytes`. Throws NoText.
std::string run_parser(std::filesystem::path program, std::vector<std::string> arguments,
                       std::string_view bytes);

}  // namespace waymark
