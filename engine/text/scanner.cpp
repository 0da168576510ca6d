#include "text/scanner.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include "base/bytes.hpp"

namespace waymark {
namespace {

enum class Class : std::uint8_t { other, letter, digit, unspaced, mark, apostrophe, punctuation, wide };

constexpr auto kByteClasses = [] {
  std::array<Class, 256> classes{};
  for (int c = 0; c < 26; ++c) classes['a' + c] = classes['A' + c] = Class::letter;
  for (int c = '0'; c <= '9'; ++c) classes[c] = Class::digit;
  for (const char c : std::string_view("_:.+#")) classes[c] = Class::punctuation;
  classes['\''] = Class::apostrophe;
  for (int c = 0x80; c < 256; ++c) classes[c] = Class::wide;
  return classes;
}();

bool spells(Class c) { return c == Class::letter || c == Class::digit; }

bool lacks_spaces(UChar32 c) {
  constexpr UChar32 kThai = 0xe00;
  if (c < kThai) return false;
  if (u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) return true;
  // Korean has spaces, but its particles attach to the word.
  return std::ranges::any_of(std::array{USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL},
                             [&](UScriptCode script) { return uscript_hasScript(c, script) != 0; });
}

Class class_of(UChar32 c) {
  if (c < 0) return Class::other;
  if (c == U'\u2019') return Class::apostrophe;
  const std::uint32_t category = U_GET_GC_MASK(c);
  const auto grapheme = u_getIntPropertyValue(c, UCHAR_GRAPHEME_CLUSTER_BREAK);
  if ((category & U_GC_M_MASK) != 0 || c == U'\u00ad' || c == U'\u2060' || grapheme == U_GCB_EXTEND ||
      grapheme == U_GCB_ZWJ || grapheme == U_GCB_V || grapheme == U_GCB_T) {
    return Class::mark;
  }
  if ((category & U_GC_ND_MASK) != 0) return Class::digit;
  if ((category & (U_GC_L_MASK | U_GC_NL_MASK)) == 0) return Class::other;
  return lacks_spaces(c) ? Class::unspaced : Class::letter;
}

struct Character {
  Class is = Class::other;
  std::size_t end = 0;
};

[[gnu::noinline]] Character wide_character(std::string_view text, std::size_t at) {
  UChar32 c = 0;
  U8_NEXT(byte_data(text), at, text.size(), c);
  return {class_of(c), at};
}

Class byte_class(char c) { return kByteClasses[static_cast<std::uint8_t>(c)]; }

inline Character character(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {Class::other, at};
  const Class is = byte_class(text[at]);
  return is == Class::wide ? wide_character(text, at) : Character{is, at + 1};
}

// The end of the unspaced character at `at` and its marks; `at` if there is none.
std::size_t unspaced_end(std::string_view text, std::size_t at) {
  for (Class wanted = Class::unspaced;; wanted = Class::mark) {
    const Character next = character(text, at);
    if (next.is != wanted) return at;
    at = next.end;
  }
}

// Where the word goes on after the punctuation at `at`; `at` if it does not.
std::size_t past_joiner(std::string_view text, std::size_t at) {
  std::size_t end = at;
  if (text[at] == '_') {
    end = std::min(text.find_first_not_of('_', at), text.size());
  } else if (text[at] == '.') {
    return byte_class(text[at - 1]) == Class::digit && character(text, at + 1).is == Class::digit ? at + 1
                                                                                                  : at;
  } else if (text.substr(at).starts_with("::")) {
    end = at + 2;
  }
  return spells(character(text, end).is) ? end : at;
}

// Past the ending of "c++" or "f#", if there is one at `at`.
std::size_t past_ending(std::string_view text, std::size_t start, std::size_t at) {
  if (byte_class(text[at - 1]) != Class::letter) return at;
  if (text.substr(at).starts_with("++")) return at + 2;
  return at - start == 1 && text[at] == '#' && character(text, at + 1).is != Class::letter ? at + 1 : at;
}

std::size_t word_end(std::string_view text, std::size_t start) {
  for (std::size_t at = start;;) {
    while (at < text.size() && spells(byte_class(text[at]))) ++at;
    const Character next = character(text, at);
    if (next.is == Class::other) return at;
    if (next.is == Class::punctuation) {
      const std::size_t end = past_joiner(text, at);
      if (end == at) return past_ending(text, start, at);
      at = end;
    } else if (next.is == Class::unspaced ||
               (next.is == Class::apostrophe && character(text, next.end).is != Class::letter)) {
      return at;
    } else {
      at = next.end;
    }
  }
}

}  // namespace

std::optional<Word> WordScanner::next() {
  for (std::size_t start = at_; start < text_.size();) {
    const Character first = character(text_, start);
    if (spells(first.is)) {
      at_ = word_end(text_, start);
      return Word{{text_.data() + start, at_ - start}};
    }
    if (first.is == Class::unspaced) {
      at_ = unspaced_end(text_, start);
      return Word{text_.substr(start, at_ - start), true, text_.substr(at_, unspaced_end(text_, at_) - at_)};
    }
    start = first.end;
  }
  at_ = text_.size();
  return std::nullopt;
}

}  // namespace waymark
