#include "search/syntax.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>

#include "text/clean.hpp"
#include "text/dates.hpp"
#include "text/scanner.hpp"

namespace waymark {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr int kMaxDateWords = 4;

bool take(std::string_view& rest, std::string_view start) {
  const bool found = absl::StartsWithIgnoreCase({rest.data(), rest.size()}, {start.data(), start.size()});
  if (found) rest.remove_prefix(start.size());
  return found;
}

// An operator's name counts only if something follows it at once.
bool take_operator(std::string_view& rest, std::string_view name) {
  return rest.size() > name.size() && rest[name.size() - 1] == ':' && rest[name.size()] != ' ' &&
         rest[name.size()] != ':' && take(rest, name);
}

bool take_quote(std::string_view& rest) {
  if (rest.empty() || (rest.front() != '"' && absl::ascii_isascii(rest.front()))) return false;
  return std::ranges::any_of(std::array{"\"", "“", "”", "„", "«", "»", "＂"},
                             [&](std::string_view quote) { return take(rest, quote); });
}

std::optional<std::string_view> take_quoted(std::string_view& rest) {
  std::string_view inside = rest;
  if (!take_quote(inside)) return std::nullopt;
  for (std::size_t size = 0; size < inside.size(); ++size) {
    std::string_view after = inside.substr(size);
    if (!take_quote(after)) continue;
    rest = after;
    return inside.substr(0, size);
  }
  return std::nullopt;
}

std::string_view take_chunk(std::string_view& rest) {
  const std::string_view chunk = rest.substr(0, rest.find(' '));
  rest.remove_prefix(chunk.size());
  return chunk;
}

// Not in "--force", "-1" or "->".
Need take_sign(std::string_view& rest) {
  if (rest.size() < 2 || (rest[0] != '+' && rest[0] != '-')) return Need::optional;
  const bool plus = rest[0] == '+';
  const bool binds = absl::ascii_isalpha(rest[1]) || rest[1] == '"' || !absl::ascii_isascii(rest[1]) ||
                     (plus && absl::ascii_isdigit(rest[1]));
  if (!binds) return Need::optional;
  rest.remove_prefix(1);
  return plus ? Need::required : Need::excluded;
}

Condition take_condition(std::string_view& rest) {
  const Need sign = take_sign(rest);
  Operand operand;
  if (take_operator(rest, "site:")) operand.field = Field::site;
  if (operand.field == Field::anywhere && (take_operator(rest, "title:") || take_operator(rest, "intitle:")))
    operand.field = Field::title;
  const std::optional<std::string_view> quoted = take_quoted(rest);
  operand.quoted = quoted.has_value();
  operand.text = quoted ? *quoted : take_chunk(rest);
  const bool narrows = operand.quoted || operand.field != Field::anywhere;
  return {sign == Need::optional && narrows ? Need::required : sign, {operand}};
}

bool take_joiner(std::string_view& rest, std::string_view joiner) {
  return rest.starts_with(joiner) && take(rest, joiner);
}

bool names_sites(const Condition& condition) {
  return condition.need == Need::required && std::ranges::all_of(condition.any, [](const Operand& operand) {
           return operand.field == Field::site;
         });
}

void require(Condition& condition) {
  if (condition.need == Need::optional) condition.need = Need::required;
}

bool selects_pages(const Condition& condition) {
  return std::ranges::any_of(condition.any, [&](const Operand& operand) {
    return operand.field == Field::site ||
           (condition.need != Need::excluded && WordScanner(operand.text).next());
  });
}

// As in "2025 march madness" or "2025 day trips": a date that starts with its year, and then one word that is
// no time of day.
bool runs_into_words(std::string_view date) {
  constexpr std::size_t kYearDigits = 4;
  const std::size_t space = date.find(' ');
  return space != kNone && space == date.rfind(' ') && date.find(':', space) == kNone &&
         date.find_first_not_of("0123456789") >= kYearDigits &&
         (date.starts_with("19") || date.starts_with("20"));
}

}  // namespace

ParsedQuery::ParsedQuery(std::string_view query, Instant now) : text(clean_text(query, kMaxQueryBytes)) {
  if (query.size() > kMaxQueryBytes && text.size() + 4 > kMaxQueryBytes)
    notes.emplace_back("Only the first 4,096 bytes of the query were used.");
  for (std::string_view rest = text; !rest.empty(); take(rest, " ")) {
    const bool either = !conditions.empty() && take_joiner(rest, "OR ");
    const bool both = !conditions.empty() && !either && take_joiner(rest, "AND ");
    if (take_date(rest, now)) continue;
    Condition condition = take_condition(rest);
    if (either && condition.need != Need::excluded && conditions.back().need != Need::excluded) {
      if (condition.need == Need::required) require(conditions.back());
      conditions.back().any.push_back(condition.any.front());
      continue;
    }
    // No page is on two sites.
    if (!both && !conditions.empty() && names_sites(condition) && names_sites(conditions.back())) {
      conditions.back().any.push_back(condition.any.front());
      continue;
    }
    if (both) {
      require(conditions.back());
      require(condition);
    }
    conditions.push_back(std::move(condition));
  }
  // A lone "-Wall" is asked about, not against.
  if (!after && !before && std::ranges::none_of(conditions, selects_pages)) {
    for (Condition& condition : conditions) condition.need = Need::optional;
  }
}

bool ParsedQuery::take_date(std::string_view& rest, Instant now) {
  std::string_view date = rest;
  const bool is_before = take_operator(date, "before:");
  if (!is_before && !take_operator(date, "after:")) return false;
  const auto read = [&](std::string_view written) {
    const std::optional<Instant> time = read_since(written, now);
    if (time) (is_before ? before : after) = time;
    return time.has_value();
  };
  if (std::string_view past = date; read(take_quoted(past).value_or(""))) {
    rest = past;
    return true;
  }
  // The longest run of words that is a date.
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; end != kNone && ends.size() < kMaxDateWords;)
    ends.push_back(end = date.find(' ', end + 1));
  for (; !ends.empty(); ends.pop_back()) {
    const std::string_view run = date.substr(0, ends.back());
    if (runs_into_words(run) || !read(run)) continue;
    rest = date.substr(run.size());
    return true;
  }
  notes.push_back(fmt::format(
      R"("{}" was searched for as words, not as a date; try 2026-01-05, 5 Jan 2026, yesterday or 7d.)",
      clean_text(take_chunk(date), kMaxNameBytes)));
  return false;
}

}  // namespace waymark
