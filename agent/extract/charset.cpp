#include "extract/charset.hpp"

#include <absl/strings/ascii.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <utility>

namespace waymark {
namespace {

constexpr std::size_t kMaxLabelBytes = 40;
constexpr const char* kWestern = "windows-1252";

// Labels that on the web stand for a wider charset: https://encoding.spec.whatwg.org/#names-and-labels
constexpr std::pair<std::string_view, const char*> kWidened[] = {
    {"ascii", kWestern},  {"us-ascii", kWestern},         {"iso-8859-1", kWestern},
    {"latin1", kWestern}, {"iso-8859-9", "windows-1254"}, {"gb2312", "gb18030"},
    {"gbk", "gb18030"},   {"euc-kr", "windows-949"}};

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

icu::LocalUConverterPointer open_converter(const char* name) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(*name == 0 ? nullptr : ucnv_open(name, &status));
}

}  // namespace

std::string charset_in(std::string_view text) {
  constexpr std::string_view kName = "charset=";
  const std::string lower = absl::AsciiStrToLower(std::string(text));
  const std::size_t name = lower.find(kName);
  if (name == std::string::npos) return "";
  std::string label = lower.substr(
      std::min(lower.find_first_not_of("\"' ", name + kName.size()), lower.size()), kMaxLabelBytes);
  label.erase(
      std::ranges::find_if(label, [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '_'; }),
      label.end());
  return label;
}

std::string to_utf8(std::string_view bytes, const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_bytes = 0;
  const char* name = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                                 &mark_bytes, &status);
  bytes.remove_prefix(mark_bytes);
  if (name == nullptr) {
    const auto* widened =
        std::ranges::find_if(kWidened, [&](const auto& entry) { return entry.first == charset; });
    name = widened == std::end(kWidened) ? charset.c_str() : widened->second;
  }
  icu::LocalUConverterPointer converter = open_converter(name);
  if (converter.isNull() != 0) converter = open_converter(is_utf8(bytes) ? "UTF-8" : kWestern);
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status)
      .toUTF8String(text);
  return text;
}

}  // namespace waymark
