#include "text/url.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>

#include <bit>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <vector>

#include "base/bytes.hpp"
#include "text/clean.hpp"
#include "text/url_host.hpp"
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
      // After a stray "%", a plain digit would make a new escape.
      escape |= absl::ascii_isxdigit(byte) &&
                normal.find('%', normal.size() - std::min<std::size_t>(normal.size(), 2)) != kNone;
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

// What browsers forgive and libcurl does not, or reads otherwise. Drops the user name and password.
std::optional<std::string> as_browsers_read(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  std::string url(text);
  std::erase_if(url, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  std::replace(url.begin(), url.begin() + std::ssize(url.substr(0, url.find_first_of("?#"))), '\\', '/');
  const std::string scheme = absl::AsciiStrToLower(url.substr(0, url.find(':') + 1));
  const std::size_t start = url.find_first_not_of('/', scheme.size());
  if ((scheme != "http:" && scheme != "https:") || start == kNone) return std::nullopt;
  const std::size_t end = std::min(url.find_first_of("/?#", start), url.size());
  std::string host = url.substr(start, end - start);
  host.erase(0, host.rfind('@') + 1);
  const bool zoned = host.starts_with('[') && host.find('%') != kNone;
  if (host.empty() || zoned || host.find('\0') != kNone) return std::nullopt;
  return scheme + "//" + host + normalize_escapes(std::string_view(url).substr(end));
}

// "#/inbox" and "#!page=2" choose what a single-page app shows; other fragments only scroll.
bool is_route(std::string_view fragment) {
  return fragment.size() > 1 && (fragment[0] == '/' || fragment[0] == '!');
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
  const std::optional<std::string> plain = text.size() > kMaxUrlBytes ? std::nullopt : as_browsers_read(text);
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  if (!plain || curl_url_set(handle.get(), CURLUPART_URL, plain->c_str(), CURLU_PATH_AS_IS) != CURLUE_OK)
    return std::nullopt;
  Url url{.secure = plain->starts_with("https"),
          .host = canonical_host(part(handle.get(), CURLUPART_HOST)),
          .port = part(handle.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT),
          .path = part(handle.get(), CURLUPART_PATH),
          .query = absl::StrReplaceAll(part(handle.get(), CURLUPART_QUERY), {{"'", "%27"}}),
          .fragment = part(handle.get(), CURLUPART_FRAGMENT)};
  cut_parameters(url);
  if (!is_route(url.fragment)) url.fragment.clear();
  if (url.host.empty() || url.text().size() > kMaxUrlBytes) return std::nullopt;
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
  constexpr std::string_view kPlainInQueries = "!$'()*,/:?@[]";
  std::string identity = url.host.substr(url.host.starts_with("www.") ? 4 : 0) + ':' + url.port +
                         normalize_escapes(url.path, kPlainInPaths);
  if (identity.ends_with('/')) identity.pop_back();
  std::vector<std::string> parameters =
      absl::StrSplit(absl::StrReplaceAll(normalize_escapes(url.query, kPlainInQueries), {{"+", "%20"}}), '&',
                     absl::SkipEmpty());
  std::ranges::sort(parameters);
  identity += '?' + absl::StrJoin(parameters, "&") + '#' + url.fragment;
  return std::bit_cast<PageKey>(digest<sizeof(PageKey)>(identity));
}

}  // namespace waymark
