#include "privacy/screen.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "privacy/subjects.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::size_t kMaxDigitsInARow = 7;
constexpr std::size_t kMaxDigitsInGroups = 8;   // A date has this many; a phone or card number has more.
constexpr std::ptrdiff_t kMaxDigitsOfAnId = 8;  // Forums count their threads.
constexpr std::ptrdiff_t kMaxDigitsBySlug = 12;
constexpr std::size_t kMaxWordLetters = 40;
constexpr std::size_t kShortestToken = 16;
constexpr std::size_t kMaxParameters = 4;

constexpr std::string_view kPrivateEndings[] = {".corp", ".home",  ".home.arpa", ".internal", ".intranet",
                                                ".lan",  ".local", ".localhost", ".onion",    ".ts.net"};
constexpr std::string_view kPrivateParts[] = {
    "cart",   "checkout", "confirm", "edit",  "inbox",  "invite", "invoice",     "logout",
    "orders", "private",  "reset",   "share", "shared", "token",  "unsubscribe", "verify"};
// Manuals have chapters by these names, and a request for one sets nothing off.
constexpr std::string_view kPrivateOrTopics[] = {"account", "accounts", "admin",    "billing", "login",
                                                 "oauth",   "oauth2",   "password", "signin",  "sso"};
constexpr std::string_view kForgeLogins[] = {"git@bitbucket.org", "git@codeberg.org", "git@github.com",
                                             "git@gitlab.com"};
constexpr std::string_view kSecretNames[] = {"apikey", "api_key", "passwd", "password", "secret", "token"};

using Strings = std::vector<std::string>;

Strings split(std::string_view text, const char* separators) {
  return absl::StrSplit(std::string(text), absl::ByAnyChar(separators), absl::SkipEmpty());
}

bool has_mail_address(std::string_view text) {
  return std::ranges::any_of(split(text, " /&"), [](const std::string& word) {
    if (std::ranges::count(kForgeLogins, word.substr(0, word.find_last_not_of(':') + 1)) != 0) return false;
    const std::size_t at = word.find('@', 1);
    const std::size_t dot = word.rfind('.', word.size() - 2);
    return at != kNone && dot != kNone && dot > at + 1 && absl::ascii_isalpha(word[dot + 1]);
  });
}

// The length of the public code with which `text` starts, such as CVE-2021-44228 or 0x80070005; or 0.
std::size_t code_length(std::string_view text) {
  constexpr std::string_view kShapes[] = {"0x########", "cve-####-####", "cve-####-#####", "cve-####-######"};
  const auto fits = [](char shape, char c) {
    return shape == '#' ? absl::ascii_isxdigit(c) : shape == absl::ascii_tolower(c);
  };
  for (const std::string_view shape : kShapes) {
    if (std::ranges::equal(shape, text.substr(0, shape.size()), fits) &&
        (text.size() == shape.size() || !absl::ascii_isalnum(text[shape.size()])))
      return shape.size();
  }
  return 0;
}

bool has_long_number(std::string_view text) {
  std::size_t in_a_row = 0;
  std::size_t in_groups = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == 0 || !absl::ascii_isalnum(text[at - 1])) at += code_length(text.substr(at));
    if (at == text.size()) break;
    const char c = text[at];
    const bool digit = absl::ascii_isdigit(c);
    in_a_row = digit ? in_a_row + 1 : 0;
    in_groups = digit ? in_groups + 1
                      : in_groups * static_cast<std::size_t>(std::string_view(" -()").find(c) != kNone);
    if (in_a_row > kMaxDigitsInARow || in_groups > kMaxDigitsInGroups) return true;
  }
  return false;
}

// Without the numbers by which sites tell articles apart, as in /questions/12345678 and
// /360012345678-how-to-print. Those that follow another number stay, as they may be one in groups.
std::string without_page_numbers(const std::string& path) {
  std::string rest;
  for (const std::string& segment : split(path, "/")) {
    const Strings parts = split(segment, "-");
    const auto is_number = [](const std::string& part) { return absl::ascii_isdigit(part.front()); };
    const auto numbers = std::ranges::count_if(parts, is_number);
    const std::ptrdiff_t most = std::ssize(parts) - numbers >= 2 ? kMaxDigitsBySlug : kMaxDigitsOfAnId;
    const bool counts_pages = numbers == 1 && std::ranges::count_if(segment, absl::ascii_isdigit) <= most;
    if (!counts_pages) rest.append(segment).push_back('/');
  }
  return rest;
}

// Likewise, for item?id=12345678.
std::string without_id(const std::string& parameters) {
  std::string rest;
  for (const std::string& parameter : split(parameters, "?&#")) {
    if (!parameter.starts_with("id=") ||
        std::ranges::count_if(parameter, absl::ascii_isdigit) > kMaxDigitsOfAnId)
      rest.append(parameter).push_back('&');
  }
  return rest;
}

// As WebGL2RenderingContext is: most of it lies in parts that are as long as words.
bool is_made_of_words(std::string_view run) {
  constexpr std::size_t kShortestWord = 4;
  std::size_t in_words = 0;
  for (const std::string_view part : identifier_parts(run)) {
    const bool word = part.size() >= kShortestWord && part.size() < kShortestToken &&
                      std::ranges::all_of(part.substr(1), absl::ascii_islower) &&
                      part.find_first_of("aeiouyAEIOU") != kNone;
    in_words += word ? part.size() : 0;
  }
  return 3 * in_words >= 2 * run.size();
}

// Words and identifiers change between letters, capitals and digits a few times; random strings keep
// changing.
bool looks_random(std::string_view run) {
  const auto kind = [](char c) {
    return absl::ascii_isdigit(c) ? 0 : 1 + static_cast<int>(absl::ascii_isupper(c));
  };
  std::size_t changes = 0;
  std::size_t letters = 0;
  for (std::size_t at = 0; at < run.size(); ++at) {
    letters = absl::ascii_isalnum(run[at]) ? letters + 1 : 0;
    if (letters > kMaxWordLetters) return true;
    // A capital that starts a word in camelCase is one change, not two.
    const bool word_goes_on = letters > 1 && absl::ascii_isupper(run[at - 1]) && absl::ascii_islower(run[at]);
    if (letters > 1 && kind(run[at]) != kind(run[at - 1]) && !word_goes_on) ++changes;
  }
  const bool hexadecimal =
      std::ranges::all_of(run, [](char c) { return absl::ascii_isxdigit(c) || c == '-'; });
  const bool key_like = run.size() >= 20 && std::ranges::any_of(run, absl::ascii_isdigit) &&
                        std::ranges::all_of(run, absl::ascii_isalnum);
  const auto often = [&](auto is_kind) { return 4 * std::ranges::count_if(run, is_kind) >= std::ssize(run); };
  const bool mixed = std::ranges::all_of(run, absl::ascii_isalnum) && often(absl::ascii_isupper) &&
                     often(absl::ascii_islower);
  return run.size() >= kShortestToken && (hexadecimal || key_like || mixed || changes * 4 > run.size()) &&
         !is_made_of_words(run);
}

bool has_token(std::string_view text) {
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view::const_iterator stop = std::find_if(text.begin() + start, text.end(), [](char c) {
      return !absl::ascii_isalnum(c) && c != '-' && c != '_';
    });
    const std::string_view run(text.begin() + start, stop);
    if (run.size() >= kShortestToken && looks_random(run)) return true;
    start += run.size() + 1;
  }
  return false;
}

// "password=hunter2", "token: abc" or "user:pass@host", but not stop_token::stop_requested.
bool has_credential(std::string_view text) {
  const std::string lower = absl::StrReplaceAll(absl::AsciiStrToLower(std::string(text)), {{"::", "."}});
  return std::ranges::any_of(kSecretNames,
                             [&](std::string_view name) {
                               return lower.find(std::string(name) + '=') != kNone ||
                                      lower.find(std::string(name) + ':') != kNone;
                             }) ||
         std::ranges::any_of(split(lower, " /"), [](const std::string& word) {
           return word.find('@') != kNone && word.find(':') < word.find('@');
         });
}

void screen_text(std::string_view part, std::string_view text, std::string_view numbers, Strings& flags) {
  const auto flag = [&](bool found, std::string_view what) {
    if (found) flags.push_back(std::string("the ").append(part).append(" has ").append(what));
  };
  flag(has_mail_address(text), "a mail address");
  flag(has_credential(text), "a password or key");
  flag(has_long_number(numbers), "a long number");
  flag(has_token(text), "a random-looking token");
}

}  // namespace

bool is_private_host(const std::string& host) {
  // No top-level domain ends in a digit, so those are IPv4 addresses.
  return host.find('.') == kNone || host.starts_with('[') || absl::ascii_isdigit(host.back()) ||
         std::ranges::any_of(kPrivateEndings,
                             [&](std::string_view ending) { return host.ends_with(ending); });
}

std::vector<std::string> screen(std::string_view query, const Url& url, std::string_view title, bool internal,
                                bool listed) {
  Strings flags;
  screen_text("query", query, query, flags);
  screen_text("title", title, title, flags);
  // Twice, for a URL inside a parameter.
  const std::string path = unescape(unescape(url.path));
  const std::string rest = unescape(unescape('?' + url.query + '#' + url.fragment));
  screen_text("URL", path + rest, without_page_numbers(path) + without_id(rest), flags);
  if (!internal && is_private_host(url.host)) flags.emplace_back("the site is local or has no public name");
  if (!internal && !url.port.empty()) flags.emplace_back("the site has an unusual port");
  if (split(url.query, "&").size() > kMaxParameters) flags.emplace_back("the URL has many parameters");
  const Strings parts = split(absl::AsciiStrToLower(url.path + '/' + url.fragment), "/.?!");
  auto part = std::ranges::find_first_of(parts, kPrivateParts);
  if (part == parts.end() && !(listed && url.query.empty()))
    part = std::ranges::find_first_of(parts, kPrivateOrTopics);
  if (part != parts.end()) {
    flags.push_back("the URL has \"" + *part + "\" in its path");
  }
  return flags;
}

}  // namespace waymark
