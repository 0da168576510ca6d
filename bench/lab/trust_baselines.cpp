#include "lab/trust_baselines.hpp"

#include <algorithm>
#include <numeric>

#include "ranking/order.hpp"

namespace waymark::lab {
namespace {

constexpr int kRounds = 30;
constexpr double kPowerShare = 0.01;  // Zhou and Hwang's (2007) share of power nodes,
constexpr double kGreed = 0.15;       // and their greedy factor.

using Feedback = std::vector<std::vector<Agreement>>;  // By rater, then by the rated.

Feedback gather(const MarkIndex& index, std::size_t authors) {
  Feedback feedback(authors, std::vector<Agreement>(authors));
  Ballot ballot;
  index.each_page([&](PageKey /*page*/, std::span<const IndexedMark> marks) {
    const std::span<const Vote> votes = ballot.count(marks, [](const IndexedMark& /*any*/) { return 1.0; });
    for (const Vote& rater : votes) {
      for (const Vote& rated : votes) {
        if (&rater == &rated || (rated.value <= 0 && rater.value <= 0)) continue;
        Agreement& said =
            feedback[static_cast<std::size_t>(rater.author)][static_cast<std::size_t>(rated.author)];
        (rater.value * rated.value > 0 ? said.agreed : said.disagreed) += 1;
      }
    }
  });
  return feedback;
}

// The share of favourable feedback, each rater's counting as `credibility` says.
std::vector<double> satisfaction(const Feedback& feedback, const std::vector<double>& credibility) {
  std::vector<double> shares;
  for (std::size_t rated = 0; rated < feedback.size(); ++rated) {
    Agreement sum{1, 1};
    for (std::size_t rater = 0; rater < feedback.size(); ++rater) {
      sum.agreed += credibility[rater] * feedback[rater][rated].agreed;
      sum.disagreed += credibility[rater] * feedback[rater][rated].disagreed;
    }
    shares.push_back(sum.agreed / (sum.agreed + sum.disagreed));
  }
  return shares;
}

// A random walk along favourable feedback, which jumps to the most reputable members.
std::vector<double> power_trust(const Feedback& feedback) {
  const std::size_t count = feedback.size();
  const auto local = [](const Agreement& said) { return std::max(0.0, said.agreed - said.disagreed); };
  const auto powers =
      std::max<std::size_t>(1, static_cast<std::size_t>(kPowerShare * static_cast<double>(count)));
  std::vector<double> reputation(count, 1 / static_cast<double>(count));
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> next(count);
    for (std::size_t rater = 0; rater < count; ++rater) {
      double given = 0;
      for (const Agreement& said : feedback[rater]) given += local(said);
      for (std::size_t rated = 0; rated < count && given > 0; ++rated)
        next[rated] += (1 - kGreed) * reputation[rater] * local(feedback[rater][rated]) / given;
    }
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(),
                      [&](std::size_t member) { return std::pair(next[member], member); });
    for (std::size_t place = 0; place < powers; ++place)
      next[order[place]] += kGreed / static_cast<double>(powers);
    const double sum = std::accumulate(next.begin(), next.end(), 0.0);
    std::ranges::transform(next, reputation.begin(), [&](double value) { return value / sum; });
  }
  // The mean reputation is a newcomer's trust.
  for (double& value : reputation) value = value / (value + 1 / static_cast<double>(count));
  return reputation;
}

// From 0 to 1, by AuthorId.
std::vector<double> global_trust(std::string_view baseline, const MarkIndex& index, std::size_t authors) {
  const Feedback feedback = gather(index, authors);
  if (baseline == "powertrust") return power_trust(feedback);
  std::vector<double> trust = satisfaction(feedback, std::vector<double>(authors, 1));
  // Xiong and Liu's (2004) first measure of credibility: the rater's own trust.
  for (int round = 0; baseline == "peertrust" && round < kRounds; ++round)
    trust = satisfaction(feedback, trust);
  return trust;
}

}  // namespace

std::vector<Answer> answer_by_reputation(std::string_view baseline, std::span<const Record> records,
                                         std::span<const LoggedSearch> searches, const Weights& weights) {
  MarkIndex index;
  std::map<PublicKey, AuthorId> authors;
  std::map<PageKey, std::string> urls;
  for (const Record& record : records) {
    const auto* mark = std::get_if<Mark>(&record.content);
    if (mark == nullptr) continue;
    const AuthorId author =
        authors.try_emplace(record.by.member, static_cast<AuthorId>(authors.size() + 1)).first->second;
    index.add(urls.emplace(page_key(mark->url), mark->url.text()).first->first, query_terms(mark->query),
              {.author = author,
               .day = static_cast<std::uint16_t>(day_number(record.by.day)),
               .expires = static_cast<std::uint16_t>(day_number(record.by.expires)),
               .weight = static_cast<std::int8_t>(mark->weight)});
  }
  const std::vector<double> trust = global_trust(baseline, index, authors.size() + 1);
  std::vector<Colleague> colleagues;
  colleagues.reserve(authors.size());
  for (const auto& [key, author] : authors) {
    colleagues.push_back(
        {.author = author,
         .standing = {.marks = 1, .opinion = {1, 0, 0}, .trust = trust[static_cast<std::size_t>(author)]}});
  }
  const Voices voices(colleagues, weights.trust);

  std::vector<Answer> answers;
  for (const LoggedSearch& search : searches) {
    RerankRequest request{.terms = query_terms(search.query()), .today = day_of(search.time())};
    for (const ShownResult& result : search.results()) request.pages.emplace_back(page_key(result.url));
    const std::vector<RankedPage> ranked = rerank(index, voices, weights, request);
    std::vector<Entry> entries;
    for (const RankedPage& page : ranked) {
      if (page.place == Place::nowhere || entries.size() == request.pages.size() + kMaxAdded) continue;
      const std::string url =
          page.given ? search.urls[search.results()[*page.given].place - 1] : urls[page.finding.page];
      entries.push_back({{.url = url, .added = !page.given}, &page});
    }
    answers.push_back({search.id, put_in_order(std::move(entries), Likeness(request.terms), weights.blend)});
  }
  return answers;
}

}  // namespace waymark::lab
