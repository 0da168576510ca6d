#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace waymark {

inline constexpr std::size_t kMaxUrlBytes = 8192;

// An http or https URL in the form that is stored and shared: all ASCII, with no user name or password, no
// credential or tracking parameter (schemas/url-parameters.json), and no fragment unless it is a route.
struct Url {
  bool secure = false;
  std::string host;      // In lower case and Punycode; IPv6 in brackets.
  std::string port;      // Empty for the scheme's default.
  std::string path;      // Starts with "/".
  std::string query;     // Without the "?".
  std::string fragment;  // Without the "#".

  std::string text() const;
};

// Empty for other schemes, malformed URLs and those over kMaxUrlBytes.
std::optional<Url> parse_url(std::string_view text);

// The host of what a user typed to name a site: a host or a URL. Throws if it is neither.
std::string parse_site(std::string_view text);

// Identifies a page across http and https, "www.", a final slash and the order of parameters. Each agent
// computes it from a mark's URL, so it never travels.
enum class PageKey : std::int64_t {};
PageKey page_key(const Url& url);

}  // namespace waymark
