#include "text/url.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <unicode/idna.h>

#include <bit>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <vector>

#include "base/bytes.hpp"
#include "text/clean.hpp"
#include "text/url_parameters.hpp"

namespace waymark {
namespace {

constexpr auto kNone = std::string_view::npos;

std::string part(CURLU* url, CURLUPart which, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, which, &text, flags);
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text == nullptr ? "" : text;
}

// Through ICU, because libcurl's conversion depends on the process's locale.
std::string ascii_host(const std::string& host) {
  if (std::ranges::all_of(host, absl::ascii_isascii)) return absl::AsciiStrToLower(host);
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::IDNA> idna(
      icu::IDNA::createUTS46Instance(UIDNA_NONTRANSITIONAL_TO_ASCII, status));
  std::string ascii;
  icu::StringByteSink<std::string> sink(&ascii);
  icu::IDNAInfo info;
  idna->nameToASCII_UTF8(host, sink, info, status);
  return U_FAILURE(status) != 0 || info.hasErrors() != 0 ? "" : ascii;
}

bool valid_host(std::string_view host) {
  if (host.starts_with('[')) return true;  // libcurl has checked it.
  return !host.empty() && std::ranges::all_of(host, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_';
  });
}

// RFC 3986, section 6.2.2: what is unreserved or in `also_plain` stands as itself, and what is not printable
// ASCII is escaped in capitals.
std::string normalize_escapes(std::string_view text, std::string_view also_plain = "") {
  std::string normal;
  normal.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (absl::ascii_isalnum(byte)) {
      normal += text[at];
      continue;
    }
    bool escape = !absl::ascii_isgraph(byte) || std::string_view("\"<>\\^`{|}").find(text[at]) != kNone;
    if (byte == '%' && at + 2 < text.size() && absl::ascii_isxdigit(text[at + 1]) &&
        absl::ascii_isxdigit(text[at + 2])) {
      std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16);
      at += 2;
      escape = !absl::ascii_isalnum(byte) &&
               std::string_view("-._~").find(static_cast<char>(byte)) == kNone &&
               also_plain.find(static_cast<char>(byte)) == kNone;
    }
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    if (escape) {
      normal += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      normal += static_cast<char>(byte);
    }
  }
  return normal;
}

// "#/inbox" and "#!page=2" choose what a single-page app shows; other fragments only scroll.
std::string route(std::string_view fragment) {
  if (!fragment.starts_with('/') && !fragment.starts_with('!')) return "";
  std::string kept = cut_parameters(normalize_escapes(fragment), "?&;");
  return kept.size() > 1 ? kept : "";
}

}  // namespace

std::string Url::text() const {
  std::string url = (secure ? "https://" : "http://") + host;
  if (!port.empty()) url += ':' + port;
  url += path;
  if (!query.empty()) url += '?' + query;
  if (!fragment.empty()) url += '#' + fragment;
  return url;
}

std::optional<Url> parse_url(std::string_view text) {
  if (text.size() > kMaxUrlBytes || text.find('\0') != kNone) return std::nullopt;
  std::string trimmed(text);
  absl::StripAsciiWhitespace(&trimmed);
  // Browsers read a backslash before the query as a slash; libcurl would see another host.
  std::replace(trimmed.begin(), trimmed.begin() + std::ssize(trimmed.substr(0, trimmed.find_first_of("?#"))),
               '\\', '/');
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  if (curl_url_set(handle.get(), CURLUPART_URL, trimmed.c_str(), CURLU_ALLOW_SPACE) != CURLUE_OK) {
    return std::nullopt;
  }
  const std::string scheme = part(handle.get(), CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;

  Url url{.secure = scheme == "https",
          .host = ascii_host(part(handle.get(), CURLUPART_HOST)),
          .port = part(handle.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT),
          .path = cut_parameters(normalize_escapes(part(handle.get(), CURLUPART_PATH)), ";"),
          .query = cut_parameters('&' + normalize_escapes(part(handle.get(), CURLUPART_QUERY)), "&;"),
          .fragment = route(part(handle.get(), CURLUPART_FRAGMENT))};
  url.query.erase(0, 1);
  if (url.host.ends_with('.')) url.host.pop_back();
  if (!valid_host(url.host) || url.text().size() > kMaxUrlBytes) return std::nullopt;
  return url;
}

std::string parse_site(std::string_view text) {
  std::string typed = clean_text(text, kMaxUrlBytes);
  if (typed.starts_with("*.")) typed.erase(0, 2);
  const std::optional<Url> url = parse_url(typed.find("://") == kNone ? "https://" + typed : typed);
  if (!url) throw std::invalid_argument("\"" + clean_text(text) + "\" is not a site; try example.org");
  return url->host;
}

PageKey page_key(const Url& url) {
  constexpr std::string_view kPlainInPaths = "!$&'()*+,:=@";
  std::string identity = url.host.substr(url.host.starts_with("www.") ? 4 : 0) + ':' + url.port +
                         normalize_escapes(url.path, kPlainInPaths);
  if (identity.ends_with('/')) identity.pop_back();
  std::vector<std::string> parameters = absl::StrSplit(url.query, '&', absl::SkipEmpty());
  std::ranges::sort(parameters);
  identity += '?' + absl::StrJoin(parameters, "&") + '#' + url.fragment;
  return std::bit_cast<PageKey>(digest<sizeof(PageKey)>(identity));
}

}  // namespace waymark
