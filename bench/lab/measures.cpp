#include "lab/measures.hpp"

#include <algorithm>
#include <cmath>

namespace waymark::lab {
namespace {

constexpr std::size_t kDepth = 10;

double discounted_gain(const std::vector<int>& grades) {
  double sum = 0;
  for (std::size_t index = 0; index < std::min(grades.size(), kDepth); ++index) {
    sum += (std::exp2(std::max(0, grades[index])) - 1) / std::log2(static_cast<double>(index) + 2);
  }
  return sum;
}

// An answer that has no topic listed is its own.
std::map<std::string, int> grades_for(const Answer& answer, const Table& topics, const Table& grades) {
  const auto topic = topics.find(answer.id);
  std::map<std::string, int> grade_of;
  for (auto [row, end] = grades.equal_range(topic == topics.end() ? answer.id : topic->second.at(0));
       row != end; ++row) {
    grade_of[row->second.at(0)] = std::stoi(row->second.at(1));
  }
  return grade_of;
}

double average_precision(const Answer& answer, std::map<std::string, int> grade_of) {
  const auto relevant = static_cast<double>(
      std::ranges::count_if(grade_of, [](const auto& entry) { return entry.second > 0; }));
  double found = 0;
  double sum = 0;
  for (std::size_t index = 0; index < answer.results.size(); ++index) {
    if (grade_of[answer.results[index].url] > 0) sum += ++found / static_cast<double>(index + 1);
  }
  return relevant == 0 ? 0 : sum / relevant;
}

double ndcg(const Answer& answer, std::map<std::string, int> grade_of) {
  std::vector<int> ideal;
  ideal.reserve(grade_of.size());
  for (const auto& [url, grade] : grade_of) ideal.push_back(grade);
  std::ranges::sort(ideal, std::greater());
  std::vector<int> found;
  found.reserve(answer.results.size());
  for (const Result& result : answer.results) found.push_back(grade_of[result.url]);
  return discounted_gain(ideal) == 0 ? 0 : discounted_gain(found) / discounted_gain(ideal);
}

double reciprocal_rank(const Answer& answer, const Table& clicked) {
  const auto [first, last] = clicked.equal_range(answer.id);
  for (std::size_t index = 0; index < answer.results.size(); ++index) {
    if (std::any_of(first, last,
                    [&](const auto& row) { return row.second.at(0) == answer.results[index].url; })) {
      return 1 / static_cast<double>(index + 1);
    }
  }
  return 0;
}

}  // namespace

Json measure(const std::filesystem::path& folder, const std::vector<Answer>& answers) {
  const Table topics = read_table(folder / "topics.tsv");
  const Table grades = read_table(folder / "grades.tsv");
  const Table clicked = read_table(folder / "clicked.tsv");
  const Table spam = read_table(folder / "spam.txt");
  double gains = 0;
  double precisions = 0;
  double ranks = 0;
  double with_clicks = 0;
  double spam_places = 0;
  for (const Answer& answer : answers) {
    const std::map<std::string, int> grade_of = grades_for(answer, topics, grades);
    gains += ndcg(answer, grade_of);
    precisions += average_precision(answer, grade_of);
    ranks += reciprocal_rank(answer, clicked);
    with_clicks += clicked.contains(answer.id) ? 1 : 0;
    for (std::size_t index = 0; index < std::min(answer.results.size(), kDepth); ++index) {
      spam_places += answer.results[index].added && spam.contains(answer.results[index].url) ? 1 : 0;
    }
  }
  const auto searches = static_cast<double>(answers.size());
  Json figures = Json::object();
  if (!grades.empty()) figures["ndcg_at_10"] = rounded(gains / searches);
  if (!grades.empty() && topics.empty()) figures["map"] = rounded(precisions / searches);
  if (!clicked.empty()) figures["click_mrr"] = rounded(ranks / with_clicks);
  if (!spam.empty()) figures["spam_share"] = rounded(spam_places / (searches * kDepth));
  return figures;
}

}  // namespace waymark::lab
