#include "import/result_pages.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>

#include <map>
#include <regex>

#include "schemas/embedded.hpp"
#include "text/clean.hpp"
#include "text/json.hpp"

namespace waymark {
namespace {

// An address whose parameter holds a query, or the target of a link.
struct Rule {
  std::string engine;  // Empty for a link.
  std::string path;
  std::string parameter;
  std::string base64_after;
};
using Rules = std::multimap<std::string, Rule, std::less<>>;

// Engines whose pages the extension cannot read: name, host, path and parameter.
constexpr std::array<const char*, 4> kOtherEngines[] = {
    {"baidu", "www.baidu.com", "/s", "wd"},
    {"baidu", "www.baidu.com", "/s", "word"},
    {"brave", "search.brave.com", "/search", "q"},
    {"duckduckgo", "lite.duckduckgo.com", "/lite", "q"},
    {"ecosia", "www.ecosia.org", "/search", "q"},
    {"google", "scholar.google.com", "/scholar", "q"},
    {"kagi", "kagi.com", "/search", "q"},
    {"mojeek", "www.mojeek.com", "/search", "q"},
    {"naver", "search.naver.com", "/search.naver", "query"},
    {"qwant", "www.qwant.com", "/", "q"},
    {"seznam", "search.seznam.cz", "/", "q"},
    {"startpage", "www.startpage.com", "/do/dsearch", "query"},
    {"startpage", "www.startpage.com", "/do/search", "query"},
    {"startpage", "www.startpage.com", "/do/search", "q"},
    {"startpage", "www.startpage.com", "/sp/search", "query"},
    {"yahoo", "search.yahoo.com", "/search", "p"},
    {"yandex", "yandex.com", "/search", "text"},
};

void add_rules(const JsonValue& engine, const std::string& host, Rules& rules) {
  const auto text = [](const JsonValue& json) { return std::string(json.text()); };
  for (const JsonValue& path : engine["paths"].items())
    rules.insert({host, {text(engine["id"]), text(path), text(engine["query"])}});
  const std::optional<JsonValue> redirects = engine.find("redirects");
  for (const JsonValue& redirect : redirects ? redirects->items() : std::vector<JsonValue>()) {
    for (const JsonValue& parameter : redirect["parameters"].items()) {
      rules.insert(
          {host,
           {"", text(redirect["path"]), text(parameter), std::string(redirect.text_or("base64After"))}});
    }
  }
}

Rules load_rules() {
  Rules rules;
  const JsonDocument built_in(schemas::kSearchEngines);
  for (const JsonValue& engine : built_in.root()["engines"].items()) {
    for (const JsonValue& host : engine["hosts"].items()) add_rules(engine, std::string(host.text()), rules);
  }
  for (const auto& [engine, host, path, parameter] : kOtherEngines)
    rules.insert({host, {engine, path, parameter}});
  return rules;
}

// www.google.co.uk is www.google.com, and de.search.yahoo.com is search.yahoo.com.
std::string without_country(const std::string& host) {
  static const std::regex country(
      R"((?:\w\w\.)?((?:www\.|scholar\.)?google|search\.yahoo|yandex)\.(?:com|cat|(?:com?\.)?\w\w))");
  const bool likely = std::ranges::any_of(std::array{"google.", "yahoo.", "yandex."}, [&](const char* name) {
    return host.find(name) != std::string::npos;
  });
  std::smatch match;
  return likely && std::regex_match(host, match, country) ? match.str(1) + ".com" : host;
}

std::string_view bare(std::string_view path) {
  path = path.substr(0, path.find(';'));
  return path.substr(0, path.find_last_not_of('/') + 1);
}

std::string unescape(const std::string& text) {
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> plain(curl_easy_unescape(nullptr, text.c_str(), 0, &size),
                                                          curl_free);
  return plain ? std::string(plain.get(), size) : "";
}

// Still escaped. The parts of `text` are NAME=VALUE.
std::string value_in(const std::string& text, char separator, const std::string& name) {
  for (const std::string& part : std::vector<std::string>(absl::StrSplit(text, separator))) {
    if (part.starts_with(name + '=')) return part.substr(name.size() + 1);
  }
  return "";
}

struct Match {
  const Rule* rule;
  std::string value;
};

std::optional<Match> match_rule(const Url& url) {
  static const Rules rules = load_rules();
  for (auto [at, end] = rules.equal_range(without_country(url.host)); at != end; ++at) {
    const Rule& rule = at->second;
    if (bare(rule.path) != bare(url.path)) continue;
    if (std::string value = value_in(url.query, '&', rule.parameter); !value.empty())
      return Match{&rule, std::move(value)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Search> search_at(const Url& url) {
  std::optional<Match> match = match_rule(url);
  if (!match || match->rule->engine.empty()) return std::nullopt;
  std::ranges::replace(match->value, '+', ' ');
  Search search{match->rule->engine, clean_text(unescape(match->value))};
  return search.query.empty() ? std::nullopt : std::optional(std::move(search));
}

std::optional<Url> wrapped_target(const Url& url) {
  if (url.host == "r.search.yahoo.com") return parse_url(unescape(value_in(url.path, '/', "RU")));
  const std::optional<Match> match = match_rule(url);
  if (!match || !match->rule->engine.empty()) return std::nullopt;
  std::string target = unescape(match->value);
  if (const std::string& prefix = match->rule->base64_after; !prefix.empty() && target.starts_with(prefix))
    absl::WebSafeBase64Unescape(target.substr(prefix.size()), &target);
  return parse_url(target);
}

}  // namespace waymark
