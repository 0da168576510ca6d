#include "trust/recommend.hpp"

#include <algorithm>
#include <cmath>

namespace waymark {
namespace {

constexpr double kPriorVoice = 1.5;

// A member's mean and spread start from those of this many imagined marks.
constexpr double kImaginedMarks = 4;
constexpr double kUsualSpread = 0.4;

}  // namespace

Recommender::Recommender(const MarkIndex& index, const Voices& voices)
    : index_(index), voices_(voices), tastes_(1) {
  index.each_page([&](PageKey /*page*/, std::span<const IndexedMark> marks) {
    for (const IndexedMark& mark : marks) {
      const auto author = static_cast<std::size_t>(mark.author);
      tastes_.resize(std::max(tastes_.size(), author + 1));
      const double weight = static_cast<double>(mark.weight) / kFullWeight;
      tastes_[author].mean += weight;
      tastes_[author].spread += weight * weight;
    }
  });
  for (std::size_t author = 0; author < tastes_.size(); ++author) {
    const double count = static_cast<double>(index.marks_by(static_cast<AuthorId>(author))) + kImaginedMarks;
    Taste& taste = tastes_[author];
    taste.mean /= count;
    taste.spread = std::sqrt((taste.spread + kImaginedMarks * kUsualSpread * kUsualSpread) / count -
                             taste.mean * taste.mean);
  }
}

Prediction Recommender::predict(PageKey page) {
  const std::span<const Vote> votes = ballot_.count(index_.marks_on(page), [&](const IndexedMark& mark) {
    return mark.author != AuthorId::self && voices_.of(mark.author).whole() > 0 ? 1.0 : 0.0;
  });
  claims_.clear();
  for (const Vote& vote : votes) claims_.push_back({vote.author, 1});
  voices_.weigh(claims_, allowance_);
  Prediction prediction;
  double said = 0;
  double voices = kPriorVoice;
  for (std::size_t at = 0; at < votes.size(); ++at) {
    const Taste& taste = tastes_[static_cast<std::size_t>(votes[at].author)];
    said += claims_[at].weight * (votes[at].value - taste.mean) / taste.spread;
    voices += claims_[at].weight;
    if (votes[at].value * kFullWeight >= kServedWeight) prediction.admirers.push_back(votes[at].best);
  }
  std::ranges::sort(prediction.admirers, std::greater(),
                    [&](const IndexedMark* mark) { return voices_.of(mark->author).whole() * mark->weight; });
  prediction.value = std::clamp(tastes_[0].mean + tastes_[0].spread * said / voices, -1.0, 1.0);
  prediction.favoured = said > 0 && !prediction.admirers.empty();
  return prediction;
}

}  // namespace waymark
