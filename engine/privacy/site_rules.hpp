#pragma once

#include <map>
#include <string>
#include <string_view>

namespace waymark {

// Whether each site is blocked. A rule covers a host and its subdomains; the longest rule that matches
// decides.
using SiteRules = std::map<std::string, bool, std::less<>>;

inline bool is_blocked(const SiteRules& rules, std::string_view host) {
  for (;; host.remove_prefix(host.find('.') + 1)) {
    if (const auto rule = rules.find(host); rule != rules.end()) return rule->second;
    if (host.find('.') == std::string_view::npos) return false;
  }
}

}  // namespace waymark
