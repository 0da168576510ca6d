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
  bool credential = false;
};

std::vector<Rule> load_rules() {
  const JsonDocument document(schemas::kUrlParameters);
  std::vector<Rule> rules;
  const auto add = [&](std::string_view list, std::size_t shortest_value) {
    for (const JsonValue& entry : document.root()[list].items()) {
      const std::string_view name = entry.text();
      rules.push_back({std::string(name.substr(0, name.find('*'))), name.ends_with('*'), shortest_value,
                       list != "tracking"});
    }
  };
  add("credentials", 0);
  add("tracking", 0);
  add("credentials_when_long", document.root()["long"].integer());
  return rules;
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

bool is_listed(std::string_view parameter, bool credentials_only) {
  static const std::vector<Rule> rules = load_rules();
  const std::size_t equals = parameter.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string name = absl::AsciiStrToLower(std::string(parameter.substr(0, equals)));
  const std::string_view value = parameter.substr(equals + 1);
  return std::ranges::any_of(rules, [&](const Rule& rule) {
    return (rule.credential || !credentials_only) &&
           (rule.prefix ? name.starts_with(rule.name) : name == rule.name) &&
           (rule.shortest_value == 0 || (value.size() >= rule.shortest_value && !is_words(value)));
  });
}

bool is_cut(std::string_view parameter) {
  if (is_listed(parameter, false)) return true;
  // A value may be a URL with a credential of its own, as in next=/reset?token=abc.
  if (parameter.find_first_of("%?") == std::string_view::npos) return false;
  const std::vector<std::string> nested = absl::StrSplit(
      absl::StrReplaceAll(std::string(parameter),
                          {{"%3F", "?"}, {"%26", "?"}, {"%23", "?"}, {"%3B", "?"}, {"%3D", "="}}),
      '?');
  return std::any_of(nested.begin() + 1, nested.end(),
                     [](const std::string& inner) { return is_listed(inner, true); });
}

}  // namespace

std::string cut_parameters(std::string_view text, std::string_view separators) {
  std::size_t at = std::min(text.find_first_of(separators), text.size());
  std::string kept(text.substr(0, at));
  // A parameter that follows a cut one takes its separator, so that "?a&b" becomes "?b".
  for (char inherited = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, at + 1), text.size());
    const std::string_view parameter = text.substr(at + 1, end - at - 1);
    const char separator = inherited != 0 ? inherited : text[at];
    inherited = is_cut(parameter) ? separator : '\0';
    if (inherited == 0) kept.append(1, separator).append(parameter);
    at = end;
  }
  return kept;
}

}  // namespace waymark
