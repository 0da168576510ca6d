// For every range of a segment at once: which of its pages may match without a rare word, and the most that
// one can score.
//
// It starts from the stored peaks, and reads a list whole only if many ranges are still in the running.
// Knowing a list's pages tightens the bounds: words that share no page of a range do not add up.
#pragma once

#include "search/scan.hpp"

namespace waymark {

// One to a thread at a time.
class RangeBounds {
 public:
  RangeBounds(const Scan& scan, const SizedNeeds& needs);
  RangeBounds(const RangeBounds&) = delete;
  RangeBounds& operator=(const RangeBounds&) = delete;
  ~RangeBounds();

  // Gives the best of the ranges that are left, in order: some tens in round 0, and more in each later one.
  // False if none can reach the threshold.
  bool take(int round, Candidates& candidates);

 private:
  struct Memory;

  void read_pages(Matcher::List& list);
  bool read_what_pays(std::uint32_t candidates);
  void narrow(const SlotNumbers& need);
  void add_up();

  const Scan& scan_;
  const SizedNeeds& needs_;
  Memory& memory_;
  std::uint32_t ranges_;
  bool done_ = false;
};

}  // namespace waymark
