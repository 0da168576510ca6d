// Trust starts from one's own outcomes, never from a majority, which colluders can be. Those whom they bear
// out become witnesses, by whose marks others are judged, over at most three hops.
//
// Nothing counts twice: a page is one observation of a member, and a witness is judged only by those who
// became witnesses no later, whose standing then owed nothing to them.
//
// Each hop's accounts are sums over pages. So a change costs only the pages that it touches, and those of the
// witnesses whose standing it moves by a step.
#pragma once

#include <absl/container/flat_hash_set.h>

#include "trust/testimony.hpp"

namespace waymark {

class TrustWeb {
 public:
  // To be called before a page's marks change.
  void release(const MarkIndex& index, PageKey page);
  // One's own mark on the page has left for a pool.
  void publish(const MarkIndex& index, PageKey page, Moment when);

  // Fills in the trust of each colleague's standing. The result does not depend on the updates that led here.
  void update(const MarkIndex& index, std::span<Colleague> colleagues, const TrustWeights& weights,
              Day today);

 private:
  static constexpr std::size_t kHops = 3;
  struct Hop {
    Witnesses witnesses;
    std::vector<Account> accounts;
  };

  void hear(Hop& hop, const Witnesses& witnesses, PageKey page, std::span<const IndexedMark> marks, int sign);
  void catch_up(const MarkIndex& index, Hop& hop, Witnesses witnesses);
  void judge(Colleague& colleague, std::size_t hop) const;

  std::optional<TrustWeights> weights_;  // Empty before the first update.
  Day today_;
  Branches branches_;
  std::array<Hop, kHops> hops_;
  bool from_scratch_ = true;
  absl::flat_hash_set<PageKey> released_;  // Pages that are in no account at present.
  absl::flat_hash_map<PageKey, Moment> published_;
  Testimony testimony_;
};

}  // namespace waymark
