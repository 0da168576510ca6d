#include "privacy/subjects.hpp"

#include <absl/strings/ascii.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>

#include "base/bytes.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kWww = "www.";

// Under any other name, a short value is more likely an id or a language than a query.
constexpr std::string_view kQueryNames[] = {"k", "keyword", "keywords",     "p",    "q",    "query",
                                            "s", "search",  "search_query", "term", "text", "wd"};
constexpr std::size_t kShortestUnnamedQuery = 12;
constexpr int kMaxNesting = 2;

// NOLINTNEXTLINE(misc-no-recursion): at most kMaxNesting deep.
void add_queries(std::string_view url, int nesting, std::vector<QueryKey>& queries) {
  for (std::size_t start = url.find_first_of("?#"); start != kNone;) {
    const std::size_t end = url.find_first_of("&#?", start + 1);
    const std::string_view parameter = url.substr(start + 1, end - start - 1);
    start = end;
    const std::size_t equals = parameter.find('=');
    if (equals == kNone) continue;
    const std::string value = unescape(parameter.substr(equals + 1));
    if (value.size() >= kShortestUnnamedQuery ||
        std::ranges::find(kQueryNames, parameter.substr(0, equals)) != std::end(kQueryNames)) {
      queries.push_back(query_key(value));
    }
    if (nesting < kMaxNesting) add_queries(value, nesting + 1, queries);
  }
}

std::string_view without_www(std::string_view host) {
  return host.substr(host.starts_with(kWww) ? kWww.size() : 0);
}

std::string_view host_in(std::string_view url) {
  url.remove_prefix(std::min(url.find("//") + 2, url.size()));
  return url.substr(0, url.starts_with('[') ? url.find(']') + 1 : url.find_first_of(":/"));
}

}  // namespace

std::string unescape(std::string_view value) {
  std::string plain;
  for (std::size_t at = 0; at < value.size(); ++at) {
    unsigned char byte = value[at] == '+' ? ' ' : value[at];
    if (byte == '%' && at + 2 < value.size() && absl::ascii_isxdigit(value[at + 1]) &&
        absl::ascii_isxdigit(value[at + 2])) {
      std::from_chars(&value[at + 1], &value[at + 1] + 2, byte, 16);
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

std::string composed_query(std::string_view query) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(error);
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed);
  if (normalizer != nullptr) normalizer->normalizeUTF8(0, clean_text(query), sink, nullptr, error);
  if (U_FAILURE(error) != 0) throw std::runtime_error(u_errorName(error));
  return composed;
}

QueryKey query_key(std::string_view query) {
  std::string folded;
  icu::UnicodeString::fromUTF8(composed_query(query)).foldCase().toUTF8String(folded);
  return std::bit_cast<QueryKey>(digest<sizeof(QueryKey)>(folded));
}

std::vector<QueryKey> queries_in(std::string_view url) {
  std::vector<QueryKey> queries;
  add_queries(url, 0, queries);
  return queries;
}

std::vector<std::string> sites_over(std::string_view host) {
  std::vector<std::string> sites{std::string(kWww).append(host), std::string(host)};
  for (std::size_t dot = host.find('.'); dot != kNone; dot = host.find('.', dot + 1))
    sites.emplace_back(host.substr(dot + 1));
  return sites;
}

void Subjects::add_page(const Url& url) {
  pages_.insert(page_key(url));
  hosts_.emplace(without_www(url.host));
}

bool Subjects::has_url(std::string_view url) const {
  if (url.empty()) return false;
  const std::string_view host = host_in(url);
  if (!site_.empty() && host.ends_with(without_www(site_)) &&
      std::ranges::count(sites_over(host), site_) != 0)
    return true;
  if (query_ && std::ranges::count(queries_in(url), *query_) != 0) return true;
  const std::optional<Url> parsed = hosts_.contains(without_www(host)) ? parse_url(url) : std::nullopt;
  return parsed && pages_.contains(page_key(*parsed));
}

}  // namespace waymark
