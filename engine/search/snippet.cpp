#include "search/snippet.hpp"

#include <unicode/utf8.h>

#include "text/clean.hpp"
#include "text/scanner.hpp"

namespace waymark {
namespace {

constexpr std::uint32_t kMatchedWords = 24;  // The window in which matches count together.
constexpr std::uint32_t kLeadingWords = 6;
constexpr std::size_t kSnippetBytes = 260;
constexpr std::size_t kMaxSnippetBytes = 1024;
constexpr std::size_t kMaxGapBytes = 16;  // Of punctuation between two words.
constexpr float kRepeatWeight = 0.05F;
constexpr std::string_view kEllipsis = "…";

// Cleaned like any text, but with the spaces at its ends.
std::string clean_gap(std::string_view gap) {
  if (gap == " ") return " ";
  const std::string framed = clean_text("x" + std::string(gap) + "x", kMaxGapBytes + 2);
  return framed.size() >= 2 && framed.back() == 'x' ? framed.substr(1, framed.size() - 2) : " ";
}

class Highlighter {
 public:
  explicit Highlighter(std::span<const Occurrence> occurrences) : left_(occurrences) {}

  void add(std::string_view text) {
    out_.text += text;
    points_ += std::ranges::count_if(text, [](char c) { return !U8_IS_TRAIL(c); });
  }

  void add_word(std::string_view word, std::uint32_t position) {
    const bool continues = position < matched_until_;
    for (; !left_.empty() && left_.front().start <= position; left_ = left_.subspan(1)) {
      matched_until_ = std::max(matched_until_, left_.front().start + left_.front().length);
    }
    const std::size_t start = points_;
    add(word);
    if (position >= matched_until_) return;
    if (out_.matches.empty() || (!continues && out_.matches.back().second != start))
      out_.matches.emplace_back(start, start);
    out_.matches.back().second = points_;
  }

  std::size_t bytes() const { return out_.text.size(); }
  bool within_match(std::uint32_t position) const { return position < matched_until_; }
  Highlighted finish() && { return std::move(out_); }

 private:
  std::span<const Occurrence> left_;
  std::uint32_t matched_until_ = 0;
  std::size_t points_ = 0;
  Highlighted out_;
};

// The starts of the windows that are better than all before them, in order.
std::vector<std::uint32_t> rising_windows(std::span<const Occurrence> occurrences) {
  std::vector<std::uint32_t> starts;
  std::vector<int> counts(kMaxSlots + 1);
  std::vector<float> weights(counts.size());
  float score = 0;
  float best = 0;
  const auto change = [&](const Occurrence& occurrence, int by) {
    if (weights[occurrence.clause] == 0) weights[occurrence.clause] = occurrence.weight + 1;
    const int others = by > 0 ? counts[occurrence.clause]++ : --counts[occurrence.clause];
    score += static_cast<float>(by) * weights[occurrence.clause] *
             (others == 0   ? 1
              : others == 1 ? kRepeatWeight
                            : 0);
  };
  for (std::size_t first = 0, end = 0; first < occurrences.size(); change(occurrences[first++], -1)) {
    while (end < occurrences.size() && occurrences[end].start < occurrences[first].start + kMatchedWords)
      change(occurrences[end++], 1);
    if (score <= best * 1.001F) continue;
    best = score;
    starts.push_back(occurrences[first].start);
  }
  return starts;
}

// Where the passage starts: a few words before a position, or at the start of its sentence if that is nearer.
struct Start {
  std::size_t byte = 0;
  std::uint32_t position = 0;
  bool mid_sentence = false;
};

// Positions past the text are in the keywords and the URL, so it takes the last window that the text reaches.
Start find_start(std::string_view text, std::uint32_t position, std::span<const std::uint32_t> windows) {
  Start chosen{0, position};
  Start lead = chosen;
  WordScanner scanner(text);
  const char* previous = text.data();
  for (std::optional<Word> word; !windows.empty() && (word = scanner.next()); ++position) {
    if (position + kLeadingWords >= windows.front()) {
      const std::string_view gap(previous, word->begin());
      const bool opens = previous == text.data() || gap.find('\n') != std::string_view::npos ||
                         gap.starts_with(". ") || gap.starts_with("。");
      if (opens || lead.position + kLeadingWords < windows.front())
        lead = {static_cast<std::size_t>(word->begin() - text.data()), position, !opens};
    }
    for (; !windows.empty() && windows.front() <= position; windows = windows.subspan(1)) chosen = lead;
    previous = word->end();
  }
  return chosen;
}

}  // namespace

Highlighted highlight_title(std::string_view title, std::span<const Occurrence> occurrences) {
  Highlighter out(occurrences);
  WordScanner scanner(title);
  const char* previous = title.data();
  std::optional<Word> word;
  for (std::uint32_t position = 0; position < kMaxTitleWords && (word = scanner.next()); ++position) {
    out.add({std::exchange(previous, word->end()), word->begin()});
    out.add_word(word->text, position);
  }
  out.add({previous, title.data() + title.size()});
  return std::move(out).finish();
}

Highlighted make_snippet(std::string_view text, std::uint32_t first_position,
                         std::span<const Occurrence> occurrences) {
  occurrences = {std::ranges::lower_bound(occurrences, first_position, {}, &Occurrence::start),
                 occurrences.end()};
  const Start start = find_start(text, first_position, rising_windows(occurrences));
  text.remove_prefix(start.byte);
  Highlighter out(occurrences);
  if (start.mid_sentence) out.add(kEllipsis);
  WordScanner scanner(text);
  const char* previous = nullptr;
  for (std::uint32_t position = start.position;; ++position) {
    const std::optional<Word> word = scanner.next();
    if (!word) {
      if (previous != nullptr) out.add(clean_text({previous, text.data() + text.size()}, kMaxGapBytes));
      break;
    }
    if (out.bytes() >= (out.within_match(position) ? kMaxSnippetBytes : kSnippetBytes)) {
      out.add(kEllipsis);
      break;
    }
    if (previous != nullptr) out.add(clean_gap({previous, word->begin()}));
    out.add_word(clean_text(word->text, kSnippetBytes), position);
    previous = word->end();
  }
  return std::move(out).finish();
}

}  // namespace waymark
