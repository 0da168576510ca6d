#include "export/xml_text.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <charconv>

#include "base/bytes.hpp"

namespace waymark {
namespace {

constexpr std::size_t kDigitsEnd = 6;

// The character of the "_xHHHH" at the start of the text.
std::optional<UChar32> escape_at(std::string_view text) {
  if (text.size() < kDigitsEnd || !text.starts_with("_x")) return std::nullopt;
  std::uint16_t code = 0;
  const char* end = text.data() + kDigitsEnd;
  return std::from_chars(&text[2], end, code, 16).ptr == end ? std::optional<UChar32>(code) : std::nullopt;
}

// A parser would turn a carriage return into a line feed.
bool xml_holds(UChar32 c) { return c == '\n' || c == '\t' || (c >= ' ' && c != 0xfffe && c != 0xffff); }

}  // namespace

std::string escape_for_xml(std::string_view text) {
  std::string escaped;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 c = 0;
    U8_NEXT(byte_data(text), at, text.size(), c);
    if (c == '_' ? !escape_at(text.substr(start)) : xml_holds(c)) continue;
    escaped += text.substr(copied, start - copied);
    escaped += c < 0 ? "\uFFFD" : fmt::format("_x{:04X}_", c);
    copied = at;
  }
  return escaped.append(text.substr(copied));
}

std::string unescape_from_xml(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("_x")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    const std::optional<UChar32> c = escape_at(text);
    const bool whole = c && text.substr(kDigitsEnd).starts_with('_');
    icu::UnicodeString(whole ? *c : UChar32{'_'}).toUTF8String(plain);
    text.remove_prefix(whole ? kDigitsEnd + 1 : 1);
  }
  return plain.append(text);
}

}  // namespace waymark
