#include "sharing/cut_query.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "text/query.hpp"
#include "text/scanner.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

// This many words say what a search was about, however many more it had.
constexpr std::size_t kTellingWords = 4;

constexpr std::string_view kNegations[] = {"except", "never", "no",   "non",    "not",  "without", "kein",
                                           "keine",  "nicht", "ohne", "pas",    "sans", "nao",     "sem",
                                           "sin",    "senza", "niet", "zonder", "не",   "нет",     "без"};
// Where there are no spaces, they are part of a word.
constexpr std::string_view kUnspacedNegations[] = {"不",   "没",   "沒",     "无", "無", "未", "非",
                                                   "ない", "なし", "ません", "ไม่", "않", "없"};

// The ways to write one negated verb.
using Spellings = std::array<std::string_view, 4>;
constexpr Spellings kContractions[] = {{"aren't", "arent", "are not"},
                                       {"couldn't", "couldnt", "could not"},
                                       {"didn't", "didnt", "did not"},
                                       {"doesn't", "doesnt", "does not"},
                                       {"don't", "dont", "do not"},
                                       {"hasn't", "hasnt", "has not"},
                                       {"haven't", "havent", "have not"},
                                       {"isn't", "isnt", "is not"},
                                       {"shouldn't", "shouldnt", "should not"},
                                       {"wasn't", "wasnt", "was not"},
                                       {"weren't", "werent", "were not"},
                                       {"wouldn't", "wouldnt", "would not"},
                                       {"can't", "cant", "cannot", "can not"},
                                       {"won't", "wont", "will not"}};

const Spellings* spellings_of(std::string_view words) {
  const Spellings* found = std::ranges::find_if(
      kContractions, [&](const Spellings& spellings) { return std::ranges::count(spellings, words) != 0; });
  return words.empty() || found == std::end(kContractions) ? nullptr : found;
}

// The page's spelling of a negated verb.
std::optional<std::string> negated_verb(std::string_view words, const Vocabulary& page) {
  const Spellings* spellings = spellings_of(words);
  if (spellings == nullptr) return std::nullopt;
  for (const std::string_view spelling : *spellings) {
    const std::vector<std::string> parts = split_words(spelling);
    if (!parts.empty() && (parts.size() == 1 || page.quotes(spelling)) &&
        std::ranges::all_of(parts, [&](const std::string& part) { return page.has(part); }))
      return std::string(spelling);
  }
  return std::nullopt;
}

bool is_negation(const std::string& word) {
  return word.ends_with("n't") || spellings_of(word) != nullptr ||
         std::ranges::count(kNegations, word) != 0 ||
         std::ranges::any_of(kUnspacedNegations,
                             [&](std::string_view part) { return word.find(part) != std::string::npos; });
}

// The page is bound to have it somewhere, and a few of them spell a name.
bool is_lone_character(std::string_view word) {
  const Word first = WordScanner(word).next().value_or(Word());
  return first.unspaced && first.next.empty();
}

// An excluded phrase, or a filter's value in quotation marks, becomes one word and goes with its operator.
std::string join_operands(std::string_view query) {
  std::string joined;
  bool quoted = false;
  bool operand = false;
  for (std::size_t at = 0; at < query.size(); ++at) {
    const std::string_view rest = query.substr(at);
    if (rest.starts_with('"') || rest.starts_with("\u201c") || rest.starts_with("\u201d")) {
      quoted = !quoted;
      operand = quoted && (joined.ends_with('-') || (joined.ends_with(':') && !joined.ends_with("title:") &&
                                                     !joined.ends_with("text:")));
    }
    joined.push_back(operand && query[at] == ' ' ? '/' : query[at]);
  }
  return joined;
}

// From its first word to its last.
std::string_view trimmed(std::string_view token) {
  WordScanner scanner(token);
  const std::optional<Word> first = scanner.next();
  if (!first) return {};
  const char* end = first->end();
  while (const std::optional<Word> word = scanner.next()) end = word->end();
  return {first->begin(), end};
}

class Cutter {
 public:
  explicit Cutter(const Vocabulary& page) : page_(page) {}

  void take(std::string_view token) {
    const std::vector<std::string> words = split_words(token);
    const bool verbatim =
        !words.empty() && page_.quotes(token) &&
        std::ranges::all_of(words, [&](const std::string& word) { return page_.has(word); });
    if (verbatim) kept_.emplace_back(token);
    for (const std::string& word : words) {
      const std::optional<std::string> form =
          verbatim || is_lone_character(word) ? std::nullopt : form_of(word);
      if (form) kept_.push_back(*form);
      tally(word, verbatim || form.has_value());
    }
  }

  CutQuery finish(QueryStyle style) const {
    const std::size_t left = left_.size();
    return {.text = absl::StrJoin(kept_, " "),
            .whole = !lost_any_ && !style.phrase && !style.operators,
            .enough = left >= kTellingWords || left > lost_.size() || (left >= 2 && left == lost_.size()),
            .breaks_negation = breaks_negation_};
  }

 private:
  std::optional<std::string> form_of(const std::string& word) const {
    if (spellings_of(word) != nullptr) return negated_verb(word, page_);
    // "exception" has the stem of "except".
    const std::optional<std::string> form = page_.shared_form(word);
    return form && is_negation(strip_accents(*form)) == is_negation(word) ? form : std::nullopt;
  }

  void tally(const std::string& word, bool kept) {
    lost_any_ |= !kept;
    const bool negation = is_negation(word);
    if (!negation && (is_stop_word(word) || (!kept && is_lone_character(word)))) return;
    breaks_negation_ |= !kept && (negation || after_negation_);
    after_negation_ = negation;
    (kept ? left_ : lost_).insert(word);
  }

  const Vocabulary& page_;
  std::vector<std::string> kept_;
  std::set<std::string> left_;
  std::set<std::string> lost_;
  bool lost_any_ = false;
  bool after_negation_ = false;
  bool breaks_negation_ = false;
};

}  // namespace

CutQuery cut_query(std::string_view query, const Vocabulary& page) {
  Cutter cutter(page);
  const std::vector<std::string> tokens = absl::StrSplit(query_subject(join_operands(query)), ' ');
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::optional<std::string> verb =
        at + 1 < tokens.size() ? negated_verb(fold(tokens[at] + ' ' + tokens[at + 1]), page) : std::nullopt;
    if (!verb) {
      cutter.take(trimmed(tokens[at]));
      continue;
    }
    cutter.take(*verb);
    ++at;
  }
  return cutter.finish(query_style(query));
}

}  // namespace waymark
