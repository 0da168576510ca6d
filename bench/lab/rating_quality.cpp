#include "lab/rating_quality.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <set>

#include "import/line_reader.hpp"
#include "lab/data_set.hpp"
#include "trust/assessor.hpp"
#include "trust/recommend.hpp"

namespace waymark::lab {
namespace {

constexpr double kImaginedRatings = 1.5;  // At the mean of all, in each user's own.

struct Line {
  std::string first;
  std::string second;
  std::optional<double> value;
};

std::vector<Line> read_lines(const std::filesystem::path& file) {
  std::vector<Line> lines;
  LineReader reader(file, file);
  while (const std::optional<std::string_view> text = reader.next()) {
    const std::vector<std::string> fields =
        absl::StrSplit(std::string(*text), absl::ByAnyChar(" \t,"), absl::SkipEmpty());
    double value = 0;
    if (fields.size() < 2 ||
        (fields.size() > 2 && !(absl::SimpleAtod(fields[2], &value) && std::isfinite(value))))
      throw std::invalid_argument(
          fmt::format("{}:{}: expected two names, and perhaps a number", file.string(), reader.line()));
    lines.push_back({fields[0], fields[1], fields.size() > 2 ? std::optional(value) : std::nullopt});
  }
  return lines;
}

class Ratings {
 public:
  explicit Ratings(const std::vector<Line>& lines) {
    for (const Line& line : lines) {
      if (!line.value) throw std::invalid_argument("a line of the training file has no rating");
      users_[line.first].ratings.emplace_back(page(line.second), *line.value);
      mean_ += *line.value / static_cast<double>(lines.size());
      lowest_ = std::min(lowest_, *line.value);
      highest_ = std::max(highest_, *line.value);
    }
    if (!(lowest_ < highest_)) throw std::invalid_argument("the training file needs two different ratings");
    std::uint32_t number = 0;
    for (auto& [name, user] : users_) {
      user.author = AuthorId{++number};
      double sum = kImaginedRatings * mean_;
      for (const auto& [item, rating] : user.ratings) sum += rating;
      user.mean = sum / (static_cast<double>(user.ratings.size()) + kImaginedRatings);
    }
  }

  PageKey page(const std::string& item) {
    return pages_.try_emplace(item, PageKey{std::ssize(pages_)}).first->second;
  }

  // As the asker's agent would have them.
  void fill(const std::string& asker, const std::set<std::string>& trusted, MarkIndex& index,
            std::vector<Colleague>& colleagues) const {
    colleagues.push_back({.author = AuthorId{static_cast<std::uint32_t>(users_.size() + 1)}, .me = true});
    for (const auto& [name, user] : users_) {
      if (name != asker)
        colleagues.push_back({.author = user.author, .vouched = trusted.contains(name), .inviter = 0});
      for (const auto& [item, rating] : user.ratings) {
        const auto weight = static_cast<std::int8_t>(
            std::lround(std::clamp((rating - user.mean) / unit(), -1.0, 1.0) * (kFullWeight - 1)));
        index.add(item, {1}, {.author = name == asker ? AuthorId::self : user.author, .weight = weight});
      }
    }
  }

  double rating(const std::string& asker, double weight) const {
    const auto user = users_.find(asker);
    return std::clamp((user == users_.end() ? mean_ : user->second.mean) + weight * unit(), lowest_,
                      highest_);
  }

 private:
  struct User {
    AuthorId author{};
    double mean = 0;
    std::vector<std::pair<PageKey, double>> ratings;
  };

  double unit() const { return (highest_ - lowest_) / 2; }

  std::map<std::string, User> users_;
  std::map<std::string, PageKey> pages_;
  double mean_ = 0;
  double lowest_ = std::numeric_limits<double>::max();
  double highest_ = std::numeric_limits<double>::lowest();
};

}  // namespace

Json rating_quality(const RatingFiles& files, const Weights& weights) {
  Ratings ratings(read_lines(files.train));
  std::map<std::string, std::set<std::string>> trusted;
  for (const Line& line : read_lines(files.trust)) trusted[line.first].insert(line.second);
  const std::vector<Line> pairs = read_lines(files.pairs);
  std::map<std::string, std::vector<std::size_t>> asked;
  for (std::size_t at = 0; at < pairs.size(); ++at) asked[pairs[at].first].push_back(at);

  std::vector<double> predictions(pairs.size());
  double covered = 0;
  for (const auto& [asker, places] : asked) {
    MarkIndex index;
    std::vector<Colleague> colleagues;
    ratings.fill(asker, trusted[asker], index, colleagues);
    const Voices voices = Assessor().assess(index, colleagues, weights.trust, Day());
    std::set<AuthorId> witnesses;
    for (const Colleague& colleague : colleagues) {
      if (colleague.standing.hops != 0) witnesses.insert(colleague.author);
    }
    Recommender recommender(index, voices);
    for (const std::size_t at : places) {
      const PageKey page = ratings.page(pairs[at].second);
      predictions[at] = ratings.rating(asker, recommender.predict(page).value);
      covered += std::ranges::any_of(index.marks_on(page),
                                     [&](const IndexedMark& mark) { return witnesses.contains(mark.author); })
                     ? 1
                     : 0;
    }
  }
  std::ofstream file = create_file(files.out);
  double error = 0;
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    file << predictions[at] << '\n';
    error += std::abs(predictions[at] - pairs[at].value.value_or(0));
  }
  file.close();
  const auto count = static_cast<double>(std::max<std::size_t>(1, pairs.size()));
  Json figures{{"pairs", pairs.size()}, {"coverage", rounded(covered / count)}};
  if (std::ranges::all_of(pairs, [](const Line& line) { return line.value.has_value(); }))
    figures["mae"] = rounded(error / count);
  return figures;
}

}  // namespace waymark::lab
