#include "ranking/shortlist.hpp"

#include <algorithm>
#include <bitset>

#include "activity/evidence.hpp"

namespace waymark {
namespace {

// Unproven voices may all be one branch's, so however many there are, they cannot crowd the list.
constexpr float kMostUnproven = 1;
constexpr float kOwnVote = 1000;

struct Count {
  Candidate candidate;
  std::bitset<256> heard;  // Authors, folded: each speaks once for it, and once against.
  float earned = 0;
  float unproven = 0;

  void add(const MarkBrief& mark, const Voice& voice, double similarity) {
    candidate = {mark.page, std::max(candidate.similarity, mark.weight > 0 ? similarity : 0)};
    auto spoken =
        heard[(2 * static_cast<std::size_t>(mark.author) + (mark.weight > 0 ? 1 : 0)) % heard.size()];
    const float said = spoken ? 0 : static_cast<float>(similarity * mark.weight / kFullWeight);
    spoken = true;
    if (mark.author == AuthorId::self && mark.weight == kFullWeight) earned += kOwnVote;
    earned += said * voice.earned;
    unproven += said * voice.unproven;
  }

  float promise() const { return earned + std::clamp(unproven, -kMostUnproven, kMostUnproven); }
};

}  // namespace

std::vector<Candidate> shortlist(const MarkIndex& index, const Voices& voices,
                                 std::span<const SimilarQuery> similar,
                                 std::span<const std::optional<PageKey>> given, std::size_t limit) {
  for (const SimilarQuery& one : similar) __builtin_prefetch(index.marks_for(one.query).data());
  absl::flat_hash_map<PageKey, Count> counts(similar.size());
  for (const auto& [query, similarity] : similar) {
    for (const MarkBrief& mark : index.marks_for(query)) {
      if (const Voice voice = voices.of(mark.author); voice.whole() > 0)
        counts[mark.page].add(mark, voice, similarity);
    }
  }
  for (const std::optional<PageKey>& page : given) {
    if (page) counts.erase(*page);
  }
  std::vector<const Count*> best;
  for (const auto& [page, count] : counts) {
    if (count.candidate.similarity > 0 && count.promise() > 0) best.push_back(&count);
  }
  const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(best.size(), limit));
  std::ranges::partial_sort(best, end, std::greater(), [](const Count* count) {
    return std::pair(count->promise(), count->candidate.page);
  });
  std::vector<Candidate> chosen;
  std::transform(best.begin(), end, std::back_inserter(chosen),
                 [](const Count* count) { return count->candidate; });
  return chosen;
}

}  // namespace waymark
