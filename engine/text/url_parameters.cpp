#include "text/url_parameters.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

#include "schemas/embedded.hpp"
#include "text/json.hpp"

namespace waymark {
namespace {

struct Rule {
  std::string name;
  bool prefix = false;
  std::size_t shortest_value = 0;
};

using Rules = std::vector<Rule>;

struct SiteRule {
  std::vector<std::string> hosts;
  std::string path;
  Rules parameters;
  Rules segments;
};

struct Catalog {
  Rules credentials;
  Rules everywhere;
  std::vector<SiteRule> sites;
};

void add_rules(const std::optional<JsonValue>& list, Rules& rules, std::size_t shortest_value = 0) {
  for (const JsonValue& entry : list ? list->items() : std::vector<JsonValue>()) {
    const std::string_view name = entry.text();
    rules.push_back({std::string(name.substr(0, name.find('*'))), name.ends_with('*'), shortest_value});
  }
}

Catalog load_catalog() {
  const JsonDocument document(schemas::kUrlParameters);
  const JsonValue root = document.root();
  Catalog loaded;
  add_rules(root["credentials"], loaded.credentials);
  add_rules(root["credentials_when_long"], loaded.credentials, root["long"].integer());
  loaded.everywhere = loaded.credentials;
  add_rules(root["tracking"], loaded.everywhere);
  for (const JsonValue& entry : root["sites"].items()) {
    SiteRule& site = loaded.sites.emplace_back();
    for (const JsonValue& host : entry["hosts"].items()) site.hosts.emplace_back(host.text());
    site.path = entry.text_or("path");
    add_rules(entry["cut"], site.parameters);
    add_rules(entry.find("segments"), site.segments);
  }
  return loaded;
}

const Catalog& catalog() {
  static const Catalog loaded = load_catalog();
  return loaded;
}

// "com", "de", "co.uk" or "com.au".
bool is_country_ending(std::string_view ending) {
  if (ending.starts_with("co.") || ending.starts_with("com.")) ending.remove_prefix(ending.find('.') + 1);
  return ending == "com" || ending.size() == 2;
}

bool host_matches(std::string_view host, std::string_view pattern) {
  if (pattern.starts_with("*.")) return host.ends_with(pattern.substr(1)) || host == pattern.substr(2);
  if (host.starts_with("www.") || host.starts_with("m.") || host.starts_with("mobile."))
    host.remove_prefix(host.find('.') + 1);
  if (!pattern.ends_with('*')) return host == pattern;
  pattern.remove_suffix(1);
  return host.starts_with(pattern) && is_country_ending(host.substr(pattern.size()));
}

// As in ERR_SSL_PROTOCOL_ERROR or release-notes: letters of one case, with something between them.
bool is_words(std::string_view value) {
  constexpr std::string_view kBetween = "_-.+";
  const auto all = [&](bool (*letter)(unsigned char)) {
    return std::ranges::all_of(
        value, [&](char c) { return letter(c) || kBetween.find(c) != std::string_view::npos; });
  };
  return value.find_first_of(kBetween) != std::string_view::npos &&
         (all(absl::ascii_islower) || all(absl::ascii_isupper));
}

bool is_listed(std::string_view parameter, const Rules& rules) {
  const std::size_t equals = parameter.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string name = absl::AsciiStrToLower(std::string(parameter.substr(0, equals)));
  const std::string_view value = parameter.substr(equals + 1);
  return std::ranges::any_of(rules, [&](const Rule& rule) {
    return (rule.prefix ? name.starts_with(rule.name) : name == rule.name) &&
           (rule.shortest_value == 0 || (value.size() >= rule.shortest_value && !is_words(value)));
  });
}

bool is_cut(std::string_view parameter) {
  if (is_listed(parameter, catalog().everywhere)) return true;
  // A value may be a URL with a credential of its own, as in next=/reset?token=abc.
  if (parameter.find_first_of("%?") == std::string_view::npos) return false;
  const std::vector<std::string> nested = absl::StrSplit(
      absl::StrReplaceAll(std::string(parameter),
                          {{"%3F", "?"}, {"%26", "?"}, {"%23", "?"}, {"%3B", "?"}, {"%3D", "="}}),
      '?');
  return std::any_of(nested.begin() + 1, nested.end(),
                     [](const std::string& inner) { return is_listed(inner, catalog().credentials); });
}

// A parameter is NAME=VALUE after one of `separators`.
std::string cut(std::string_view text, std::string_view separators, const Rules& also = {}) {
  std::size_t at = std::min(text.find_first_of(separators), text.size());
  std::string kept(text.substr(0, at));
  // A parameter that follows a cut one takes its separator, so that "?a&b" becomes "?b".
  for (char inherited = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, at + 1), text.size());
    const std::string_view parameter = text.substr(at + 1, end - at - 1);
    const char separator = inherited != 0 ? inherited : text[at];
    inherited = is_cut(parameter) || is_listed(parameter, also) ? separator : '\0';
    if (inherited == 0) kept.append(1, separator).append(parameter);
    at = end;
  }
  return kept;
}

std::string cut_path(const std::string& path) {
  if (path.find(';') == std::string::npos && path.find("/.") == std::string::npos) return path;
  std::string kept;
  bool folder = false;
  for (const std::string& whole : std::vector<std::string>(absl::StrSplit(path.substr(1), '/'))) {
    const std::string segment = cut(whole, ";");
    folder = segment == "." || segment == "..";
    if (segment == ".." && !kept.empty()) kept.erase(kept.rfind('/'));
    if (!folder) kept.append(1, '/').append(segment);
  }
  return folder ? kept + '/' : kept;
}

void cut_query(Url& url, const Rules& also) {
  if (!url.query.empty()) url.query = cut('&' + url.query, "&;", also).erase(0, 1);
}

}  // namespace

void cut_parameters(Url& url) {
  url.path = cut_path(url.path);
  url.fragment = cut(url.fragment, "?&;");
  cut_query(url, {});
  for (const SiteRule& site : catalog().sites) {
    const auto matches = [&](const std::string& pattern) { return host_matches(url.host, pattern); };
    if (!url.path.starts_with(site.path) || std::ranges::none_of(site.hosts, matches)) continue;
    cut_query(url, site.parameters);
    for (std::size_t at = url.path.find('/'); at != std::string::npos; at = url.path.find('/', at + 1)) {
      if (is_listed(url.path.substr(at + 1), site.segments)) url.path.erase(std::max<std::size_t>(at, 1));
    }
  }
}

}  // namespace waymark
