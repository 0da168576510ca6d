#include "text/address.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

namespace waymark {

std::optional<Address> parse_address(std::string_view text) {
  constexpr std::size_t kMaxHostBytes = 253;
  const std::size_t colon = text.rfind(':');
  if (colon > kMaxHostBytes) return std::nullopt;  // Or absent.
  Address address{.host = colon == 0 ? "*" : std::string(text.substr(0, colon))};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(&text[colon] + 1, end, address.port);
  if (error != std::errc() || stop != end) return std::nullopt;

  const std::string& host = address.host;
  const bool name =
      std::ranges::all_of(host, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '.'; });
  const bool ipv6 = host.size() > 2 && host.front() == '[' && host.back() == ']' &&
                    std::all_of(host.begin() + 1, host.end() - 1,
                                [](char c) { return absl::ascii_isxdigit(c) || c == ':' || c == '.'; });
  if (!name && !ipv6 && host != "*") return std::nullopt;
  return address;
}

}  // namespace waymark
