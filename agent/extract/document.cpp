#include "extract/document.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <system_error>

#include "pages/texts.hpp"
#include "text/clean.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

constexpr std::chrono::seconds kParserTime{30};
constexpr std::size_t kParserMemory = std::size_t{1} << 30;

}  // namespace

bool says_noindex(std::string_view directives) {
  // "none" is also a value of this one.
  const std::string plain =
      absl::StrReplaceAll(absl::AsciiStrToLower(std::string(directives)),
                          {{"max-image-preview:none", ""}, {"max-image-preview: none", ""}});
  return std::ranges::any_of(split_words(plain),
                             [](const std::string& word) { return word == "noindex" || word == "none"; });
}

std::string clean_lines(std::string_view text) {
  std::string lines;
  while (!text.empty() && lines.size() < kMaxPageBytes) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string clean = clean_text(line, kMaxPageBytes);
    if (!clean.empty()) lines.append(lines.empty() ? "" : "\n").append(clean);
  }
  return lines;
}

std::string run_parser(std::filesystem::path program, std::vector<std::string> arguments,
                       std::string_view bytes) try {
  os::Filtered filtered = os::run_filter(
      {std::move(program), std::move(arguments), kParserTime, kParserMemory, kMaxPageBytes}, bytes);
  if (filtered.end == os::Filtered::End::timed_out) throw NoText("it took too long to read");
  if (filtered.end == os::Filtered::End::failed) throw NoText("it is damaged, locked or too complex to read");
  return std::move(filtered.output);
} catch (const std::system_error& error) {
  throw NoText(error.what());
}

}  // namespace waymark
