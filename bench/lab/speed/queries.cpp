#include "lab/speed/queries.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <random>
#include <span>

#include "lab/data_set.hpp"
#include "lab/speed/spool.hpp"
#include "text/words.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRunsWithoutGame = 1000;
constexpr std::size_t kShortestRun = 2;
constexpr std::size_t kLongestRun = 5;
constexpr std::size_t kRunsPerPhrase = 5;

std::string without_stop_words(const std::string& query) {
  std::vector<QueryClause> clauses = clauses_of(query);
  std::erase_if(clauses, [](const QueryClause& clause) {
    return clause.sign.empty() && !clause.quoted && is_stop_word(clause.words);
  });
  if (std::ranges::all_of(clauses, [](const QueryClause& clause) { return clause.sign == "-"; }))
    return query;
  return absl::StrJoin(clauses, " ", [](std::string* text, const QueryClause& clause) {
    *text += clause.sign + (clause.quoted ? '"' + clause.words + '"' : clause.words);
  });
}

const char* kind_of(const std::string& query) {
  if (query.find('"') != std::string::npos) return "phrase";
  if (query.find(" -") != std::string::npos) return "negated";
  return query.find('+') != std::string::npos ? "required" : "union";
}

SpeedQuery make_query(const std::string& text, const char* set) {
  return {text, without_stop_words(text), set, kind_of(text)};
}

// Only words of letters between spaces, on which every engine's tokenizer agrees. Empty if the text has none.
std::string sample_run(const std::string& text, std::size_t length, std::mt19937_64& random) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  std::vector<std::size_t> starts;
  for (std::size_t at = 0, run = 0; at < words.size(); ++at) {
    run = !words[at].empty() && std::ranges::all_of(words[at], absl::ascii_isalpha) ? run + 1 : 0;
    if (run >= length) starts.push_back(at + 1 - length);
  }
  if (starts.empty()) return {};
  const auto run = std::span(words).subspan(starts[random() % starts.size()], length);
  return absl::AsciiStrToLower(absl::StrJoin(run, " "));
}

}  // namespace

std::vector<QueryClause> clauses_of(const std::string& query) {
  std::vector<QueryClause> clauses;
  for (std::size_t at = 0; (at = query.find_first_not_of(' ', at)) != std::string::npos;) {
    QueryClause& clause = clauses.emplace_back();
    if (query[at] == '+' || query[at] == '-') clause.sign = query[at++];
    clause.quoted = query[at] == '"';
    if (clause.quoted) ++at;
    const std::size_t end = std::min(query.find(clause.quoted ? '"' : ' ', at), query.size());
    clause.words = query.substr(at, end - at);
    at = end + 1;
  }
  return clauses;
}

std::vector<SpeedQuery> choose_queries(const fs::path& game, const fs::path& spool, std::size_t pages,
                                       std::uint64_t seed) {
  std::vector<SpeedQuery> queries;
  if (fs::exists(game)) {
    each_json_line(game, [&](const JsonValue& line) {
      queries.push_back(make_query(std::string(line["query"].text()), "game"));
    });
  }
  const std::size_t wanted = queries.empty() ? kRunsWithoutGame : queries.size();
  std::mt19937_64 random(seed);
  std::size_t seen = 0;
  std::size_t runs = 0;
  std::size_t length = kShortestRun;
  each_spooled_page(spool, [&](const CorpusPage& page) {
    // Evenly spaced, and a page without such a run passes its turn to the next.
    for (++seen; runs < wanted && runs * pages < seen * wanted; ++runs) {
      const std::string run = sample_run(page.text, length, random);
      if (run.empty()) return;
      queries.push_back(make_query(runs % kRunsPerPhrase == 0 ? '"' + run + '"' : run, "runs"));
      length = length == kLongestRun ? kShortestRun : length + 1;
    }
  });
  if (queries.empty()) throw std::invalid_argument("the corpus has no queries, and no words to make them of");
  std::ranges::shuffle(queries, random);
  return queries;
}

}  // namespace waymark::lab
