#include "ranking/likeness.hpp"

#include <algorithm>

namespace waymark {
namespace {

// As much as the title of one page that served one member, so that little evidence says little.
constexpr double kPrior = 2;

// As in "Link order - Stack Overflow", which would make all of that site's pages alike.
std::string_view without_site_name(std::string_view title) {
  for (const std::string_view dash : {" - ", " | ", " \u2013 ", " \u2014 ", " \u00b7 "}) {
    const std::size_t at = title.rfind(dash);
    if (at != std::string_view::npos && std::ranges::count(title.substr(at + dash.size()), ' ') < 3)
      return title.substr(0, at);
  }
  return title;
}

}  // namespace

void Likeness::add(std::string_view title, double support) {
  for (const Term term : query_terms(without_site_name(title))) {
    if (!std::ranges::binary_search(query_, term)) words_[term] += support;
  }
}

void Likeness::weigh_words(const std::function<double(Term)>& rarity) {
  for (auto& [term, weight] : words_) total_ += weight *= rarity(term);
}

double Likeness::of(std::string_view title, std::string_view snippet) const {
  Terms terms = query_terms(title);
  for (const Term term : query_terms(snippet)) {
    if (std::ranges::count(terms, term) == 0) terms.push_back(term);
  }
  double shared = 0;
  for (const Term term : terms) {
    if (const auto found = words_.find(term); found != words_.end()) shared += found->second;
  }
  return shared / (total_ + kPrior);
}

}  // namespace waymark
