#include "text/clean.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/bytes.hpp"

namespace waymark {
namespace {

bool separates(UChar32 c) {
  if (c < 0x80) return c <= ' ' || c == 0x7f;
  return u_charType(c) == U_CONTROL_CHAR || u_isUWhiteSpace(c) != 0 ||
         u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL) != 0;
}

// Joiners and the emoji selector shape the letter before them, if it is not ASCII. The rest show nothing.
bool is_invisible(UChar32 c, UChar32 before) {
  if (c < 0x80 || u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0) return false;
  const bool shapes = c == 0x200c || c == 0x200d || c == 0xfe0f;
  return !shapes || before < 0x80 || u_hasBinaryProperty(before, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

UChar32 next_character(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  U8_NEXT(byte_data(text), at, text.size(), c);
  return c;
}

}  // namespace

std::string clean_text(std::string_view text, std::size_t max_bytes) {
  std::string clean;
  clean.reserve(std::min(text.size(), max_bytes));
  bool gap = false;
  UChar32 before = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 c = next_character(text, at);
    if (c >= 0 && separates(c)) {
      gap = !clean.empty();
      continue;
    }
    if (is_invisible(c, gap ? 0 : before)) continue;
    before = c;
    const std::string_view character = c < 0 ? "\uFFFD" : text.substr(start, at - start);
    if (clean.size() + (gap ? 1 : 0) + character.size() > max_bytes) break;
    if (gap) clean += ' ';
    gap = false;
    clean += character;
  }
  return clean;
}

}  // namespace waymark
