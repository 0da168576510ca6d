#include "index/models.hpp"

#include <algorithm>
#include <numbers>

namespace waymark {
namespace {

// The usual values, but for c, which is Amati's normalisation 2: short queries do better above 1.
constexpr double kK1 = 1.2;
constexpr double kB = 0.75;
constexpr double kMu = 1000;
constexpr double kC = 2;

constexpr double kNormSteps = 12;
constexpr float kLeastBound = 1e-6F;

double length_factor(Model model, double length, double mean) {
  switch (model) {
    case Model::tfidf:
    case Model::bm25:
      return 1 / (1 - kB + kB * length / mean);
    case Model::dirichlet:
      return 1 / (length + kMu);
    case Model::in_expc2:
      return std::log(1 + kC * mean / length);
    default:
      return std::log2(1 + kC * mean / length);
  }
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);  // std::lgamma writes a global.
}

// The surprise of `frequency` of a term's `count` words falling into one of `pages`, by Bose-Einstein
// statistics.
double bose_einstein(double pages, double count, double frequency) {
  return (log_gamma(pages + count) - log_gamma(count + 1) - std::log(pages - 1) +
          log_gamma(count - frequency + 1) - log_gamma(pages + count - frequency - 1)) /
         std::numbers::ln2;
}

}  // namespace

Norm norm_of(std::uint32_t length) {
  return static_cast<Norm>(std::min(std::lround(kNormSteps * std::log2(std::max(length, 1U))), 255L));
}

LengthFactors length_factors(Model model, double mean_length) {
  LengthFactors factors{};
  for (std::size_t norm = 0; norm < factors.size(); ++norm) {
    const double length = std::exp2(static_cast<double>(norm) / kNormSteps);
    factors[norm] = static_cast<float>(length_factor(model, length, std::max(mean_length, 1.0)));
  }
  return factors;
}

TermScorer::TermScorer(Model model, Counts collection, Counts term, double weight)
    : model_(model), pages_(std::max(collection.pages, 2.0)), count_(std::max(term.words, 1.0)) {
  const double all = pages_;
  const double with_term = std::clamp(term.pages, 1.0, all);
  const auto inverse = [&](double pages) { return std::log2((all + 1) / (pages + 0.5)); };
  const double after_effect = (count_ + 1) / with_term;
  switch (model) {
    case Model::tfidf:
      weight *= kK1 * std::log2(all / with_term + 1);
      half_ = static_cast<float>(kK1);
      break;
    case Model::bm25:
      weight *= (kK1 + 1) * std::log(1 + (all - with_term + 0.5) / (with_term + 0.5));
      half_ = static_cast<float>(kK1);
      break;
    case Model::dirichlet:
      count_ /= std::max(collection.words, count_);
      half_ = 0;
      break;
    case Model::bb2:
      weight *= after_effect;
      half_ = 0;
      break;
    case Model::in_expb2:
    case Model::in_expc2:
      weight *= after_effect * inverse(-all * std::expm1(count_ * std::log1p(-1 / all)));
      break;
    case Model::inl2:
      weight *= inverse(with_term);
      break;
  }
  weight_ = static_cast<float>(weight);
}

float TermScorer::other_score(float frequency, float factor) const {
  const double capped = std::min<double>(frequency, count_);
  const double score = model_ == Model::dirichlet ? std::log(kMu * factor + frequency / count_)
                                                  : bose_einstein(pages_, count_, capped) / (capped + 1);
  return weight_ * static_cast<float>(std::max(score, 0.0));
}

// BB2 is a convex function over a linear one, so it is highest at an end of any interval.
float TermScorer::other_bound(float frequency) const {
  const auto empty_page = static_cast<float>(1 / kMu);
  return std::max({other_score(frequency, empty_page), other_score(0, empty_page), kLeastBound});
}

}  // namespace waymark
