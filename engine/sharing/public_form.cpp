#include "sharing/public_form.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "privacy/screen.hpp"
#include "privacy/subjects.hpp"
#include "sharing/cut_query.hpp"
#include "text/scanner.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

// The browser and the agent draw the line around a page's text differently, and comments come and go.
constexpr double kLeastPublicShare = 2.0 / 3;
constexpr std::size_t kLongestEchoPage = 1000;
constexpr std::size_t kMaxPlainDigits = 8;
constexpr std::size_t kShortestKey = 6;

constexpr std::string_view kSearchParameters[] = {"find",       "k",    "keyword", "keywords", "kw",
                                                  "p",          "q",    "query",   "s",        "search",
                                                  "searchterm", "term", "terms",   "text",     "wd"};

// What sites call their folders, files and parameters.
constexpr std::string_view kCommonParts[] = {
    "abs",      "api",       "archive",   "article", "articles",      "aspx",   "blob",   "blog",   "book",
    "current",  "dev",       "doc",       "docs",    "documentation", "faq",    "guide",  "guides", "help",
    "htm",      "html",      "index",     "issues",  "item",          "lang",   "latest", "learn",  "library",
    "main",     "man",       "manual",    "master",  "news",          "page",   "pdf",    "php",    "post",
    "posts",    "pull",      "questions", "ref",     "reference",     "stable", "thread", "topic",  "tree",
    "tutorial", "tutorials", "view",      "wiki"};

using Words = std::vector<std::string>;

std::vector<std::size_t> word_pairs(std::string_view text) {
  std::vector<std::size_t> pairs;
  std::string pair;
  WordScanner scanner(text);
  while (const std::optional<Word> word = scanner.next()) {
    const std::string next = fold(word->text);
    if (!pair.empty()) pairs.push_back(std::hash<std::string>()(pair.append(" ").append(next)));
    pair = next;
  }
  return pairs;
}

bool has_most_of(std::string_view copy, const std::vector<std::size_t>& seen) {
  const std::vector<std::size_t> all = word_pairs(copy);
  const absl::flat_hash_set<std::size_t> pairs(all.begin(), all.end());
  const auto found = std::ranges::count_if(seen, [&](std::size_t pair) { return pairs.contains(pair); });
  return static_cast<double>(found) >= kLeastPublicShare * static_cast<double>(seen.size());
}

// Without a count of notifications, as in "(3) Title". A browser calls a file with no title by its name.
Words own_title_words(const Mark& mark) {
  std::string_view title = mark.title;
  const std::size_t end = title.find_first_not_of("0123456789+", 1);
  if (title.starts_with('(') && end != std::string_view::npos && title[end] == ')') title.remove_prefix(end);
  const bool file_name = title.find('.') != std::string_view::npos &&
                         unescape(mark.url.path).ends_with('/' + std::string(title));
  return file_name ? Words() : split_words(title);
}

// One word more in the browser's title may be all that tells a private page from the site's front.
bool titles_agree(const Words& mine, const std::string& title, const Vocabulary& copy) {
  const Words theirs = split_words(title);
  const auto shared = std::ranges::count_if(
      theirs, [&](const std::string& word) { return std::ranges::count(mine, word) != 0; });
  return 2 * shared >= std::ssize(theirs) &&
         std::ranges::all_of(mine, [&](const std::string& word) { return copy.has(word); });
}

const char* doubt_about_page(const Mark& mark, const Seen& seen, const PublicCopy& copy,
                             const Vocabulary& words) {
  if (copy.noindex) return "the page asks search engines not to list it";
  if (std::ranges::any_of(seen.landings, [&](PageKey page) { return page != page_key(copy.url); }))
    return "the link leads to another page without your cookies";
  const Words title = own_title_words(mark);
  if (!title.empty() && !titles_agree(title, copy.title, words))
    return "the page has another title without your cookies";
  if (const std::vector<std::size_t> pairs = word_pairs(seen.text); !pairs.empty()) {
    return has_most_of(copy.title + '\n' + copy.text, pairs)
               ? nullptr
               : "the page has another text without your cookies";
  }
  // With no text to compare, nothing else may be in doubt.
  if (copy.asks_for_password) return "the page asks for a password without your cookies";
  if (page_key(copy.url) != page_key(mark.url)) return "the page redirects without your cookies";
  return title.empty() || copy.title.empty() ? "there is no title or text to compare the public page with"
                                             : nullptr;
}

// A number, a version, a language or a usual name.
bool is_plain(const std::string& word) {
  const std::string_view number = std::string_view(word).substr(word.starts_with('v') ? 1 : 0);
  return (number.size() <= kMaxPlainDigits &&
          number.find_first_not_of("0123456789.") == std::string_view::npos) ||
         (word.size() <= 2 && std::ranges::all_of(word, absl::ascii_isalpha)) ||
         std::ranges::count(kCommonParts, word) != 0;
}

Words words_in(std::string_view part_of_url) {
  std::string text = unescape(part_of_url);
  std::ranges::replace(text, '_', ' ');
  Words words = split_words(text);
  std::erase_if(words, is_stop_word);
  return words;
}

// Whether a parameter is there to carry a search, or has most of this one.
bool carries_query(const Mark& mark, const Vocabulary& typed) {
  const Words query = words_in(mark.query);
  const Words parameters = absl::StrSplit(mark.url.query, '&');
  return std::ranges::any_of(parameters, [&](const std::string& parameter) {
    const std::size_t equals = parameter.find('=');
    const Words name = words_in(parameter.substr(0, equals));
    const auto repeated = std::ranges::count_if(words_in(parameter.substr(equals + 1)),
                                                [&](const std::string& word) { return typed.has(word); });
    const bool searches = std::ranges::find_first_of(name, kSearchParameters) != name.end();
    return repeated > 0 && (searches || 2 * repeated > std::ssize(query));
  });
}

// Takes out a year with its month, and the day if one follows.
void drop_date(Words& words) {
  const auto is_number = [&](std::size_t at, std::size_t digits, std::string_view least,
                             std::string_view most) {
    return at < words.size() && words[at].size() == digits &&
           std::ranges::all_of(words[at], absl::ascii_isdigit) && least <= words[at] && words[at] <= most;
  };
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!is_number(at, 4, "1990", "2099") || !is_number(at + 1, 2, "01", "12")) continue;
    const auto year = words.begin() + static_cast<std::ptrdiff_t>(at);
    words.erase(year, year + (is_number(at + 2, 2, "01", "31") ? 3 : 2));
    return;
  }
}

// A page may print its own secret link, so it cannot vouch for what looks like a key, whole or in pieces.
bool may_hold_key(const Url& url, const Vocabulary& listed) {
  Words words = words_in(url.path + ' ' + url.query);
  drop_date(words);
  std::size_t digits = 0;
  std::size_t mixed = 0;
  for (const std::string& word : words) {
    if (listed.has(word)) continue;
    const auto count = static_cast<std::size_t>(std::ranges::count_if(word, absl::ascii_isdigit));
    digits += count;
    if (count != 0 && !is_plain(word)) mixed += word.size();
  }
  return digits > kMaxPlainDigits || mixed >= kShortestKey;
}

// The URL leaves whole. An anonymous fetch cannot tell a secret link or an ignored parameter from a public
// page, and a page that repeats its URL would vouch for any word. So unless the engine listed the URL, each
// word of it has to be accounted for.
const char* doubt_about_url(const Mark& mark, const Seen& seen, const Vocabulary& copy, bool brief) {
  const Vocabulary typed(mark.query);
  const Words parameters = words_in(mark.url.query);
  const PageKey page = page_key(mark.url);
  const bool is_result =
      std::ranges::any_of(seen.results, [&](const Url& result) { return page_key(result) == page; });
  if (is_result ? carries_query(mark, typed)
                : std::ranges::any_of(parameters, [&](const std::string& word) { return typed.has(word); }))
    return "the URL's parameters repeat words of the query";
  if (is_result) return nullptr;
  std::string neighbours;
  for (const Url& result : seen.results) {
    if (result.host == mark.url.host) neighbours += unescape(' ' + result.path + ' ' + result.query);
  }
  const Vocabulary listed(neighbours);
  const Vocabulary listing(seen.listing);
  const auto may_be_echo = [&](const std::string& word) {
    return copy.has(word) && (brief || !listing.has(word));
  };
  for (const std::string& word : words_in(mark.url.path)) {
    if (listed.has(word)) continue;
    if (word == "search" || (typed.shared_form(word) && may_be_echo(word)))
      return "the page may only repeat what its URL asks for";
    if (!is_plain(word) && !copy.shared_form(word))
      return "no search engine listed the URL, and it may be a secret link";
  }
  if (may_hold_key(mark.url, listed)) return "no search engine listed the URL, and it may be a secret link";
  return std::ranges::all_of(parameters,
                             [&](const std::string& word) { return is_plain(word) || listed.has(word); })
             ? nullptr
             : "the URL has parameters that no search engine listed";
}

const char* doubt_about_query(const CutQuery& cut, int weight) {
  if (weight < 0 && !cut.whole)
    return "the page failed your query, and a cut query would blame it for another";
  if (cut.breaks_negation) return "cutting the query to the page's words would change what it negates";
  return cut.enough ? nullptr : "too little of the query is on the public page";
}

}  // namespace

std::variant<Objection, PublicForm> public_form(const Mark& mark, const Seen& seen, const PublicCopy& copy) {
  const Vocabulary words(copy.title + '\n' + copy.text);
  if (const char* doubt = doubt_about_page(mark, seen, copy, words)) return Objection{doubt};
  if (const char* doubt = doubt_about_url(mark, seen, words, copy.text.size() <= kLongestEchoPage))
    return Objection{doubt};
  CutQuery cut = cut_query(mark.query, words);
  if (const char* doubt = doubt_about_query(cut, mark.weight)) return Objection{doubt};
  const bool listed =
      std::ranges::any_of(seen.results, [&](const Url& result) { return result.text() == mark.url.text(); });
  const std::vector<std::string> flags = screen(cut.text, mark.url, copy.title, false, listed);
  if (!flags.empty()) return Objection{"in the public form, " + flags.front()};
  return PublicForm{std::move(cut.text), copy.title};
}

}  // namespace waymark
