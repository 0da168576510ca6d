#include "lab/measures.hpp"

#include <algorithm>
#include <cmath>
#include <random>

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

struct Gains {
  double searches = 0;
  double ours = 0;
  double engine = 0;

  void add(const Gains& other) {
    *this = {searches + other.searches, ours + other.ours, engine + other.engine};
  }
};

template <class Statistic>
Json interval(const std::vector<Gains>& topics, Statistic statistic) {
  constexpr std::size_t kSamples = 2000;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::vector<double> values;
  while (values.size() < kSamples) {
    Gains sample;
    for (std::size_t count = 0; count < topics.size(); ++count) sample.add(topics[random() % topics.size()]);
    values.push_back(statistic(sample) / sample.searches);
  }
  std::ranges::sort(values);
  return {rounded(values[kSamples / 40]), rounded(values[kSamples - 1 - kSamples / 40])};
}

}  // namespace

Json compare(const std::filesystem::path& folder, const std::vector<Answer>& answers,
             const std::vector<Answer>& engines) {
  const Table topic_of = read_table(folder / "topics.tsv");
  const Table grades = read_table(folder / "grades.tsv");
  std::map<std::string, Gains> by_topic;
  for (std::size_t at = 0; at < answers.size() && !grades.empty(); ++at) {
    const auto topic = topic_of.find(answers[at].id);
    const std::map<std::string, int> grade_of = grades_for(answers[at], topic_of, grades);
    by_topic[topic == topic_of.end() ? answers[at].id : topic->second.at(0)].add(
        {1, ndcg(answers[at], grade_of), ndcg(engines[at], grade_of)});
  }
  if (by_topic.size() < 2) return Json::object();
  std::vector<Gains> topics;
  topics.reserve(by_topic.size());
  for (const auto& [name, gains] : by_topic) topics.push_back(gains);
  std::ranges::stable_sort(topics, {}, [](const Gains& topic) { return topic.engine / topic.searches; });
  std::array<Gains, 2> halves;
  for (std::size_t at = 0; at < topics.size(); ++at) halves.at(2 * at / topics.size()).add(topics[at]);
  const auto means = [](const Gains& half) {
    return Json{{"ndcg_at_10", rounded(half.ours / half.searches)},
                {"engine", rounded(half.engine / half.searches)}};
  };
  return {
      {"interval", interval(topics, [](const Gains& sample) { return sample.ours; })},
      {"gain_interval", interval(topics, [](const Gains& sample) { return sample.ours - sample.engine; })},
      {"hard", means(halves[0])},
      {"easy", means(halves[1])}};
}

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
