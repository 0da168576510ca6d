#include "text/url_host.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unicode/idna.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <vector>

namespace waymark {
namespace {

constexpr std::uint32_t kToleratedByBrowsers = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                               UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                               UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;

// Through ICU, because libcurl's conversion depends on the process's locale.
std::string to_ascii(const std::string& host) {
  if (std::ranges::all_of(host, absl::ascii_isascii)) return absl::AsciiStrToLower(host);
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::IDNA> idna(icu::IDNA::createUTS46Instance(
      UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ, status));
  std::string ascii;
  icu::StringByteSink<std::string> sink(&ascii);
  icu::IDNAInfo info;
  idna->nameToASCII_UTF8(host, sink, info, status);
  return U_FAILURE(status) != 0 || (info.getErrors() & ~kToleratedByBrowsers) != 0 ? "" : ascii;
}

bool ends_in_number(std::string_view host) {
  const std::string_view label = host.substr(host.rfind('.') + 1);
  return label.starts_with("0x") ? std::ranges::all_of(label.substr(2), absl::ascii_isxdigit)
                                 : std::ranges::all_of(label, absl::ascii_isdigit);
}

// Decimal, octal or hexadecimal.
std::optional<std::uint32_t> read_number(std::string_view text) {
  if (text == "0x") return 0;
  const int base = text.starts_with("0x") ? 16 : (text.starts_with('0') ? 8 : 10);
  if (base == 16) text.remove_prefix(2);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// Up to four numbers, of which the last fills the bytes that are left.
std::string ipv4(const std::string& host) {
  const std::vector<std::string> parts = absl::StrSplit(host, '.');
  if (parts.size() > 4) return "";
  std::uint64_t address = 0;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const std::size_t bits = index + 1 < parts.size() ? 8 : 32 - 8 * index;
    const std::optional<std::uint64_t> number = read_number(parts[index]);
    if (!number || *number >> bits != 0) return "";
    address = address << bits | *number;
  }
  return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255);
}

}  // namespace

std::string canonical_host(const std::string& host) {
  std::string ascii = to_ascii(host);
  if (host.starts_with('[')) return ascii;
  if (ascii.ends_with('.')) ascii.pop_back();
  const bool named = std::ranges::all_of(
      ascii, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_'; });
  if (!named || ascii.empty() || ascii.ends_with('.')) return "";
  return ends_in_number(ascii) ? ipv4(ascii) : ascii;
}

}  // namespace waymark
