#include "activity/boundary.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

#include "text/words.hpp"

namespace waymark {
namespace {

// A logistic regression, fitted to the sessions of Hagen et al. (2013) and Gayo-Avello (2009).
constexpr double kBias = -0.75;
constexpr double kPerLogGap = 0.43;
constexpr double kGapUnitSeconds = 10;
constexpr double kPerDoubledHour = 1.88;  // For a pause of between one hour and two.
constexpr double kPerOverlap = -4.0;
constexpr double kPerRecentWording = -1.8;
constexpr double kAddress = 0.96;
constexpr double kAfterAddress = 0.45;

// Those logs have no results or tabs, so these are judgements.
constexpr double kPerSharedResults = -0.8;
constexpr double kChained = -0.5;

// Any two queries may have one trigram in common, such as the end of a plural.
double share(std::ptrdiff_t shared, std::size_t all) {
  return shared < 2 && all > 1
             ? 0
             : static_cast<double>(shared) / static_cast<double>(std::max<std::size_t>(1, all));
}

double share_known(const TypedQuery& search, std::span<const TypedQuery> earlier) {
  const std::vector<std::uint32_t>& trigrams = search.wording.trigrams;
  const auto known = std::ranges::count_if(trigrams, [&](std::uint32_t trigram) {
    return std::ranges::any_of(earlier, [&](const TypedQuery& other) {
      return search.time - other.time <= kRecent &&
             std::ranges::binary_search(other.wording.trigrams, trigram);
    });
  });
  return share(known, trigrams.size());
}

}  // namespace

Wording::Wording(std::string_view query) {
  for (const std::string& word : split_words(query)) {
    std::uint32_t window = ' ';
    for (std::size_t at = 0; at <= word.size(); ++at) {
      window = (window << 8 | static_cast<unsigned char>(at < word.size() ? word[at] : ' ')) & 0xffffff;
      if (at > 0) trigrams.push_back(window);
    }
  }
  std::ranges::sort(trigrams);
  trigrams.erase(std::unique(trigrams.begin(), trigrams.end()), trigrams.end());
  for (std::size_t at = 1; at + 1 < query.size(); ++at)
    has_address |=
        query[at] == '.' && absl::ascii_isalnum(query[at - 1]) && absl::ascii_isalpha(query[at + 1]);
}

double overlap(const Wording& first, const Wording& second) {
  const auto shared = std::ranges::count_if(first.trigrams, [&](std::uint32_t trigram) {
    return std::ranges::binary_search(second.trigrams, trigram);
  });
  return share(shared, std::min(first.trigrams.size(), second.trigrams.size()));
}

bool opens_session(const TypedQuery& search, std::span<const TypedQuery> earlier, const Ties& ties) {
  if (earlier.empty()) return true;
  const TypedQuery& previous = earlier.front();
  const Millis gap = std::max(Millis(0), search.time - previous.time);
  const double hours_away = std::clamp(seconds_of(gap - ties.reading) / 3600, 1.0, 2.0);
  return kBias + kPerLogGap * std::log1p(seconds_of(gap) / kGapUnitSeconds) +
             kPerDoubledHour * std::log2(hours_away) +
             kPerOverlap * overlap(previous.wording, search.wording) +
             kPerSharedResults * ties.shared_results +
             kPerRecentWording * share_known(search, earlier.first(std::min(earlier.size(), kLookBack))) +
             (search.wording.has_address ? kAddress : 0) +
             (previous.wording.has_address ? kAfterAddress : 0) + (ties.chained ? kChained : 0) >
         0;
}

}  // namespace waymark
