#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace waymark {

// Whether each site is blocked. A rule covers a host and its subdomains; the longest rule that matches
// decides.
using SiteRules = std::map<std::string, bool, std::less<>>;

template <class Rule>
std::optional<Rule> rule_for(const std::map<std::string, Rule, std::less<>>& rules, std::string_view host) {
  for (;; host.remove_prefix(host.find('.') + 1)) {
    if (const auto rule = rules.find(host); rule != rules.end()) return rule->second;
    if (host.find('.') == std::string_view::npos) return std::nullopt;
  }
}

inline bool is_blocked(const SiteRules& rules, std::string_view host) {
  return rule_for(rules, host).value_or(false);
}

}  // namespace waymark
