#include "lab/workload.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "lab/data_set.hpp"
#include "text/query.hpp"

namespace waymark::lab {
namespace {

constexpr std::size_t kPages = 30;
constexpr std::size_t kHubs = 5000;
constexpr std::size_t kSites = 20000;
constexpr std::size_t kShown = 10;

struct Page {
  std::string url;
  std::string title;
  bool good = false;
};

std::vector<std::string> split(const std::string& query) {
  return absl::StrSplit(query, ' ', absl::SkipEmpty());
}

Page page_of(const std::string& query, std::size_t index) {
  const auto hash = std::bit_cast<std::uint64_t>(digest<8>(fmt::format("{} {}", index, query)));
  const bool good = (hash >> 60) < 5;
  if (index % 10 == 4)
    return {fmt::format("https://hub{}.example/", hash % kHubs), "A much visited site", good};
  return {fmt::format("https://www.site{}.example/articles/{:x}/a-page-about-it", hash % kSites, hash >> 20),
          "A page about " + query, good};
}

}  // namespace

Workload::Workload(const std::vector<std::filesystem::path>& logs, std::uint64_t seed) : random_(seed) {
  for (const std::filesystem::path& log : logs) {
    each_json_line(log, [&](const JsonValue& line) {
      std::string query(line["query"].text());
      if (query_terms(query).empty()) return;
      std::ranges::move(split(query), std::back_inserter(words_));
      queries_.push_back(std::move(query));
    });
  }
  if (queries_.empty()) throw std::invalid_argument("the logs have no query");
}

std::string Workload::reword(const std::string& query) {
  std::vector<std::string> words = split(query);
  const std::size_t change = below(6);
  if ((change == 0 || change == 1) && words.size() > 1)
    words.erase(words.begin() + static_cast<long>(below(words.size())));
  if (change == 1 || change == 2) words.push_back(words_[below(words_.size())]);
  return absl::StrJoin(words, " ");
}

Mark Workload::mark() {
  const std::string& query = queries_[below(queries_.size())];
  const Page page = page_of(query, below(1 + below(kPages)));
  const bool served = below(10) < (page.good ? 9 : 2);
  const auto strength = static_cast<int>(15 + below(served ? 75 : 35));
  return {reword(query), parse_url(page.url).value_or(Url()), page.title, served ? strength : -strength};
}

Json Workload::search() {
  const std::string& query = queries_[below(queries_.size())];
  std::vector<std::size_t> indexes(kShown * 3 / 2);
  std::iota(indexes.begin(), indexes.end(), 0);
  std::ranges::shuffle(indexes, random_);
  indexes.resize(kShown);
  return {{"query", query},
          {"results", json_array(indexes, [&](std::size_t index) {
             const Page page = page_of(query, index);
             return Json{{"url", page.url}, {"title", page.title}, {"snippet", std::string(160, '.')}};
           })}};
}

}  // namespace waymark::lab
