// Compares each member's word on one page with one's own outcome and with the witnesses, who are the members
// that one has come to believe. However many witnesses there are, the page is one observation of a member.
#pragma once

#include <limits>

#include "base/weights.hpp"
#include "ranking/ballot.hpp"
#include "trust/allowance.hpp"

namespace waymark {

// In fixed point, so that taking a page out again leaves no trace.
struct Account {
  static constexpr double kUnit = 1 << 20;

  std::int64_t original = 0;   // Agreements,
  std::int64_t following = 0;  // and those with what was already public.
  std::int64_t disagreed = 0;
};

// The belief in each author as a witness, by AuthorId.
using Witnesses = std::vector<double>;

// When a mark became known here: the day of its arrival, and then its row. Its author can choose neither.
using Moment = std::uint64_t;
inline constexpr Moment kUnpublished = std::numeric_limits<Moment>::max();
inline Moment moment(std::uint16_t seen, std::uint32_t row) { return Moment{seen} << 32 | row; }

struct Hearing {
  const TrustWeights& weights;
  const Branches& branches;
  const Witnesses& witnesses;
  Day today;
};

// It keeps its memory from page to page.
class Testimony {
 public:
  // Adds what the marks say to `accounts`, or with a sign of -1 takes it out. `published` is when one's own
  // mark on the page left for a pool.
  void hear(const Hearing& hearing, std::span<const IndexedMark> marks, Moment published, int sign,
            std::vector<Account>& accounts);

 private:
  Ballot ballot_;
  Allowance allowance_;
  std::vector<Claim> claims_;
};

}  // namespace waymark
