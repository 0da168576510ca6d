#include "text/query.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/bytes.hpp"
#include "text/clean.hpp"
#include "text/stems.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

static_assert(std::endian::native == std::endian::little, "Terms and page keys are stored little-endian.");

struct ParsedQuery {
  std::string subject;
  bool operators = false;
};

ParsedQuery parse(std::string_view query) {
  constexpr std::string_view kFilters[] = {"site:", "filetype:", "ext:", "before:", "after:", "lang:"};
  constexpr std::string_view kFields[] = {"intitle:", "allintitle:", "inurl:", "intext:"};
  ParsedQuery parsed;
  for (const std::string& token : std::vector<std::string>(absl::StrSplit(clean_text(query), ' '))) {
    const std::string lower = absl::AsciiStrToLower(token);
    const auto starts = [&](std::string_view prefix) { return lower.starts_with(prefix); };
    const bool excluded = token.size() > 1 && token[0] == '-' && token[1] != '-';
    if (excluded || token == "OR" || token == "AND" || std::ranges::any_of(kFilters, starts)) {
      parsed.operators = true;
      continue;
    }
    const bool field = std::ranges::any_of(kFields, starts);
    parsed.operators |= field || (token.size() > 1 && token[0] == '+');
    parsed.subject.append(token, field ? token.find(':') : 0).push_back(' ');
  }
  return parsed;
}

}  // namespace

std::string query_subject(std::string_view query) { return parse(query).subject; }

std::vector<std::string> content_words(std::string_view query) {
  std::vector<std::string> words = split_words(query_subject(query));
  if (!std::ranges::all_of(words, is_stop_word)) std::erase_if(words, is_stop_word);
  return words;
}

Terms query_terms(std::string_view query) {
  Terms terms;
  for (const std::string& word : content_words(query)) {
    const auto term = std::bit_cast<Term>(digest<sizeof(Term)>(stem(word)));
    if (std::ranges::find(terms, term) == terms.end()) terms.push_back(term);
    if (terms.size() == kMaxTerms) break;
  }
  std::ranges::sort(terms);
  return terms;
}

std::string pack_terms(const Terms& terms) {
  return {reinterpret_cast<const char*>(terms.data()), terms.size() * sizeof(Term)};
}

Terms unpack_terms(std::string_view bytes) {
  Terms terms(bytes.size() / sizeof(Term));
  bytes.copy(reinterpret_cast<char*>(terms.data()), terms.size() * sizeof(Term));
  return terms;
}

QueryStyle query_style(std::string_view query) {
  return {.phrase = std::ranges::count(query, '"') >= 2 || query.find("\u201c") != std::string_view::npos,
          .operators = parse(query).operators};
}

}  // namespace waymark
