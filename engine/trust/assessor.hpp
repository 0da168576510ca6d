// Keeps every colleague's standing up to date with the marks.
#pragma once

#include "trust/expertise.hpp"
#include "trust/voices.hpp"
#include "trust/web.hpp"

namespace waymark {

class Assessor {
 public:
  // To be called before a page's marks change.
  void release(const MarkIndex& index, PageKey page) {
    web_.release(index, page);
    ++changes_;
  }
  void publish(const MarkIndex& index, PageKey page, Moment when) { web_.publish(index, page, when); }

  // Fills in each standing. The members of a pool are next to each other.
  Voices assess(const MarkIndex& index, std::span<Colleague> colleagues, const TrustWeights& weights,
                Day today);

 private:
  TrustWeb web_;
  std::vector<Outcomes> outcomes_;
  std::size_t changes_ = 0;  // Since those were inferred.
};

}  // namespace waymark
