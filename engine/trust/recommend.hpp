// Resnick's formula (GroupLens, 1994), with trust for the weights, as Pitsilis and Marshall (2005) have it:
//
//   prediction = own mean + own spread × Σ voice × (their vote − their mean) / their spread ÷ (1.5 + Σ voice)
//
// The spreads and the prior are additions: members differ in how firmly they mark, and one voice is weak
// advice.
#pragma once

#include "ranking/ballot.hpp"
#include "trust/voices.hpp"

namespace waymark {

struct Prediction {
  double value = 0;       // A weight, from -1 to 1.
  bool favoured = false;  // Above one's own mean, and it served somebody.
  std::vector<const IndexedMark*>
      admirers;  // The firmest mark of each member whom it served, weightiest first.
};

class Recommender {
 public:
  Recommender(const MarkIndex& index, const Voices& voices);

  Prediction predict(PageKey page);

 private:
  struct Taste {
    double mean = 0;
    double spread = 0;
  };

  const MarkIndex& index_;
  const Voices& voices_;
  std::vector<Taste> tastes_;  // By author.
  Ballot ballot_;
  Allowance allowance_;
  std::vector<Claim> claims_;
};

}  // namespace waymark
