// The scoring models. Each is a function of a term's frequency in a page times a factor for the page's
// length, which lets one stored peak bound them all. docs/search.md gives the formulas and their sources.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace waymark {

enum class Model : std::uint8_t { tfidf, bm25, dirichlet, bb2, in_expb2, in_expc2, inl2 };
inline constexpr std::array<std::string_view, 7> kModelNames{"tfidf",    "bm25",     "dirichlet", "bb2",
                                                             "in_expb2", "in_expc2", "inl2"};
inline constexpr Model kDefaultModel = Model::in_expb2;

// A page's length in a byte, twelve steps to a doubling.
using Norm = std::uint8_t;
Norm norm_of(std::uint32_t length);

using LengthFactors = std::array<float, 256>;  // By Norm.
LengthFactors length_factors(Model model, double mean_length);

// Of a term, or of the whole collection.
struct Counts {
  double pages = 0;
  double words = 0;
};

class TermScorer {
 public:
  TermScorer() = default;
  TermScorer(Model model, Counts collection, Counts term, double weight);

  // Never negative.
  float score(std::uint32_t count, float factor) const {
    const float frequency = static_cast<float>(count) * factor;
    return saturates() ? saturation(frequency) : other_score(frequency, factor);
  }

  // Positive, and at least the score of any page whose normalised frequency is at most this.
  float bound(float frequency) const { return saturates() ? saturation(frequency) : other_bound(frequency); }

  // Five of the models are weight × f / (f + half).
  bool saturates() const { return half_ > 0; }
  float weight() const { return weight_; }

 private:
  float saturation(float frequency) const { return weight_ * frequency / (frequency + half_); }
  float other_score(float frequency, float factor) const;
  float other_bound(float frequency) const;

  float weight_ = 0;
  float half_ = 1;  // The frequency that earns half the weight.
  Model model_ = kDefaultModel;
  double pages_ = 0;  // In the collection.
  double count_ = 0;  // Of the term; for the language model, its share of all words.
};

}  // namespace waymark
