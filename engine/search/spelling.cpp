#include "search/spelling.hpp"

#include <absl/strings/ascii.h>
#include <unicode/utf8.h>

#include <numeric>

#include "index/lexicon_union.hpp"

namespace waymark {
namespace {

constexpr std::size_t kCompletions = 16;
constexpr std::size_t kCorrections = 3;
constexpr std::size_t kLettersForOneSlip = 3;
constexpr std::size_t kLettersForTwoSlips = 6;

// The best few words, each with a rank in which lower is better.
class Shortlist {
 public:
  using Rank = std::pair<int, std::int64_t>;
  explicit Shortlist(std::size_t size) : size_(size) {}

  void offer(std::string_view word, Rank rank) {
    if (best_.size() == size_ && rank >= best_.back().first) return;
    best_.emplace(std::ranges::upper_bound(best_, rank, {}, &Entry::first), rank, word);
    best_.resize(std::min(best_.size(), size_));
  }

  std::vector<std::string> words() && {
    std::vector<std::string> words;
    words.reserve(best_.size());
    for (Entry& entry : best_) words.push_back(std::move(entry.second));
    return words;
  }

 private:
  using Entry = std::pair<Rank, std::string>;
  std::size_t size_;
  std::vector<Entry> best_;
};

LexiconUnion spellings_from(const Snapshot& index, std::string_view word) {
  std::vector<Lexicon::Cursor> cursors;
  cursors.reserve(index.parts.size());
  for (const Part& part : index.parts) cursors.push_back(part.segment->spellings().from(word));
  return LexiconUnion(std::move(cursors));
}

// Damerau-Levenshtein distances from one word to others, which come in order: the rows for a start that two
// share are computed once.
class Speller {
 public:
  explicit Speller(std::string_view word) {
    for (std::size_t at = 0; at < word.size();) letters_ += next_letter(word, at);
    limit_ = letters_.size() < kLettersForOneSlip ? 0 : letters_.size() < kLettersForTwoSlips ? 1 : 2;
    rows_.resize((kMaxKeyBytes + 1) * width());
    std::iota(rows_.begin(), rows_.begin() + std::ssize(letters_) + 1, 0);
  }

  struct Measure {
    std::optional<int> distance;  // If within the limit.
    std::size_t hopeless = 0;     // If not 0, no word with this many of the same first bytes is.
  };

  Measure measure(std::string_view other) {
    std::size_t row = 0;
    for (std::size_t at = 0; at < other.size();) {
      const char32_t letter = next_letter(other, at);
      if (row >= seen_.size() || seen_[row] != letter) {
        seen_.resize(row);
        seen_ += letter;
        // A slip in the first letter is rare, and allowing two after it would search most of the lexicon.
        if (fill(row + 1) > (seen_.front() == letters_.front() ? limit_ : std::min(limit_, 1))) {
          seen_.pop_back();
          return {std::nullopt, at};
        }
      }
      ++row;
    }
    const int distance = rows_[row * width() + letters_.size()];
    return {distance <= limit_ ? std::optional(distance) : std::nullopt};
  }

  int limit() const { return limit_; }

 private:
  static char32_t next_letter(std::string_view word, std::size_t& at) {
    UChar32 c = 0;
    U8_NEXT(byte_data(word), at, word.size(), c);
    return static_cast<char32_t>(c);
  }

  std::size_t width() const { return letters_.size() + 1; }

  // Returns the row's least value.
  int fill(std::size_t row) {
    int* now = &rows_[row * width()];
    const int* above = now - width();
    now[0] = static_cast<int>(row);
    for (std::size_t at = 1; at < width(); ++at) {
      now[at] = std::min(
          {above[at] + 1, now[at - 1] + 1, above[at - 1] + (letters_[at - 1] == seen_[row - 1] ? 0 : 1)});
      if (row > 1 && at > 1 && letters_[at - 1] == seen_[row - 2] && letters_[at - 2] == seen_[row - 1]) {
        now[at] = std::min(now[at], (above - width())[at - 2] + 1);
      }
    }
    return *std::min_element(now, now + width());
  }

  std::u32string letters_;
  int limit_ = 0;
  std::u32string seen_;  // The letters whose rows are filled.
  std::vector<int> rows_;
};

}  // namespace

std::vector<std::string> completions(const Snapshot& index, std::string_view prefix) {
  Shortlist best(kCompletions);
  for (LexiconUnion words = spellings_from(index, prefix); words.next() && words.key().starts_with(prefix);) {
    best.offer(words.key(), {0, -std::int64_t{words.total()}});
  }
  return std::move(best).words();
}

std::vector<std::string> corrections(const Snapshot& index, std::string_view word) {
  Speller speller(word);
  if (speller.limit() == 0 || absl::ascii_isdigit(word.front())) return {};
  std::vector<std::pair<std::string, int>> near;
  for (const Part& part : index.parts) {
    const Lexicon& spellings = part.segment->spellings();
    for (Lexicon::Cursor other = spellings.from(""); other;) {
      const auto [distance, hopeless] = speller.measure(other.key());
      if (const int slips = distance.value_or(0); slips > 0) near.emplace_back(other.key(), slips);
      if (hopeless == 0) {
        other.next();
      } else {
        spellings.skip(other, hopeless);
      }
    }
  }
  std::ranges::sort(near);
  near.erase(std::unique(near.begin(), near.end()), near.end());
  Shortlist best(kCorrections);
  for (const auto& [other, distance] : near) {
    LexiconUnion found = spellings_from(index, other);
    found.next();
    best.offer(other, {distance, -std::int64_t{found.total()}});
  }
  return std::move(best).words();
}

}  // namespace waymark
