#include "lab/speed/fresh_words.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

namespace waymark::lab {
namespace {

// The curve is steeper at first, so β is the slope from this part of the pages to all of them.
constexpr std::size_t kEarlyPart = 10;

}  // namespace

FreshWords::FreshWords(const std::vector<CorpusPage>& real) {
  double early_bytes = 0;
  double early_words = 0;
  for (std::size_t index = 0; index < real.size(); ++index) {
    const std::string text = absl::AsciiStrToLower(real[index].text);
    for (auto end = text.begin(); end != text.end();) {
      const auto start = std::find_if(end, text.end(), absl::ascii_isalnum);
      end = std::find_if_not(start, text.end(), absl::ascii_isalnum);
      if (start != end && known_.emplace(start, end).second) real_words_.emplace_back(start, end);
    }
    real_bytes_ += static_cast<double>(text.size());
    if (index == real.size() / kEarlyPart) {
      early_bytes = real_bytes_;
      early_words = static_cast<double>(known_.size());
    }
  }
  if (early_words == 0 || early_bytes == real_bytes_) return;
  exponent_ = std::min(
      1.0, std::log(static_cast<double>(known_.size()) / early_words) / std::log(real_bytes_ / early_bytes));
}

// The start of one real word and the end of another, so that it stems and compresses as they do.
std::string FreshWords::coin(std::mt19937_64& random) {
  const std::string& first = real_words_[random() % real_words_.size()];
  const std::string& second = real_words_[random() % real_words_.size()];
  std::string word = first.substr(0, first.size() / 2 + 1) + second.substr(second.size() / 2);
  while (!known_.insert(word).second) word += static_cast<char>('a' + random() % 26);
  return word;
}

void FreshWords::sprinkle(std::string& text, std::mt19937_64& random) {
  if (exponent_ == 0 || text.empty()) return;
  grown_bytes_ += static_cast<double>(text.size());
  const auto real_words = static_cast<double>(real_words_.size());
  const double due_uses = exponent_ * real_words / real_bytes_ * grown_bytes_;
  const double due_vocabulary = real_words * std::pow(1 + grown_bytes_ / real_bytes_, exponent_);
  while (static_cast<double>(uses_.size()) < due_uses) {
    const bool is_new = uses_.empty() || static_cast<double>(known_.size()) < due_vocabulary;
    std::string word = is_new ? coin(random) : uses_[random() % uses_.size()];
    text.insert(std::min(text.find(' ', random() % text.size()), text.size()), ' ' + word);
    uses_.push_back(std::move(word));
  }
}

}  // namespace waymark::lab
