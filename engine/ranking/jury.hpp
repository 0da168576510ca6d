// Hears what the members say of pages, for one need.
#pragma once

#include "ranking/ballot.hpp"
#include "ranking/need.hpp"
#include "trust/voices.hpp"

namespace waymark {

struct Witness {
  AuthorId author{};
  std::int64_t row = 0;  // Of their firmest mark on their side.
  double weight = 0;     // Negative against the page.
};

struct Finding {
  void add_up();

  PageKey page{};
  std::vector<Witness> witnesses;
  double support = 0;
  double opposition = 0;
  double closeness = 0;  // The best match of a query that it served.
  int own_vote = 0;      // 1 or -1 if one has voted on it for this need.
};

class Jury {
 public:
  Jury(const MarkIndex& index, const Voices& voices, const BlendWeights& weights, Need& need, Day today)
      : index_(index), voices_(voices), weights_(weights), need_(need), today_(day_number(today)) {}

  // Starts to fetch what `hear` will read. The index is far larger than the caches, so waiting for memory is
  // most of the work, and it pays to wait for many things at once.
  void prepare(PageKey page) const;

  Finding hear(PageKey page);

  // Takes the other queries that a page served into the need. True if any was not in it.
  bool relate_queries(const Finding& served);

  // Scales each member's word on a page by how well the others bear out their word on the rest of these
  // pages: Zhang's (2011, eq. 4.9) trust in a provider for one query. It exposes one who lies about this need
  // alone.
  void apply_content_trust(std::span<Finding> findings) const;

 private:
  double strength(const IndexedMark& mark);

  const MarkIndex& index_;
  const Voices& voices_;
  const BlendWeights& weights_;
  Need& need_;
  std::uint32_t today_;
  Ballot ballot_;
  Allowance allowance_;
  std::vector<Claim> claims_;
};

}  // namespace waymark
