#include "search/clauses.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "search/spelling.hpp"
#include "text/scanner.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

// The parts of an identifier share this much weight, beside the whole's.
constexpr float kPartsWeight = 0.5F;
constexpr float kNoWeight = 0;

using Words = absl::InlinedVector<Word, 4>;

Words words_of(std::string_view text) {
  Words words;
  WordScanner scanner(text);
  while (const std::optional<Word> word = scanner.next()) words.push_back(*word);
  return words;
}

bool has_other_than_stop_words(const ParsedQuery& query) {
  for (const Condition& condition : query.conditions) {
    for (const Operand& operand : condition.any) {
      if (condition.need == Need::excluded || operand.field == Field::site) continue;
      WordScanner scanner(operand.text);
      while (const std::optional<Word> word = scanner.next()) {
        if (!is_stop_word(fold(word->text))) return true;
      }
    }
  }
  return false;
}

class ClauseMaker {
 public:
  ClauseMaker(ParsedQuery& query, bool prefix, const Snapshot& index, Plan& plan)
      : query_(query),
        index_(index),
        plan_(plan),
        typing_at_(prefix ? query.text.data() + query.text.size() : nullptr),
        skips_stop_words_(has_other_than_stop_words(query)) {}

  void add(const Condition& condition) {
    excluding_ = condition.need == Need::excluded;
    Clause clause{.need = condition.need, .is_site = true};
    for (const Operand& operand : condition.any) {
      if (operand.field == Field::site) {
        clause.any.push_back(site(operand.text));
      } else if (condition.need == Need::optional && !operand.quoted) {
        add_plain_words(operand.text);
      } else {
        clause.is_site = false;
        add_patterns(words_of(operand.text), operand.quoted, operand.field == Field::title, clause);
      }
    }
    if (!clause.any.empty()) plan_.clauses.push_back(std::move(clause));
  }

  bool cut_short() const { return cut_short_; }

 private:
  bool full() {
    return cut_short_ = cut_short_ || std::max(plan_.slots.size(), plan_.clauses.size()) >= kMaxSlots;
  }

  SlotNumber slot_for(IndexTerms terms, float weight) {
    auto* slot = std::ranges::find(plan_.slots, terms, &Slot::terms);
    if (slot == plan_.slots.end()) slot = &plan_.slots.emplace_back(Slot{std::move(terms)});
    slot->weight = std::max(slot->weight, weight);
    return static_cast<SlotNumber>(slot - plan_.slots.data());
  }

  SlotNumber slot_for(std::string_view folded, float weight, bool being_typed = false) {
    IndexTerms terms;
    add_query_terms(folded, index_.languages, terms);
    if (being_typed) {
      for (const std::string& word : completions(index_, strip_accents(std::string(folded))))
        add_query_terms(word, index_.languages, terms);
    }
    return slot_for(std::move(terms), weight);
  }

  float whole_weight() const { return excluding_ ? kNoWeight : 1; }
  bool is_typed(const Word& word) const { return word.end() == typing_at_ && !word.unspaced && !excluding_; }
  bool is_skipped(const Word& word, std::string_view folded) const {
    return skips_stop_words_ && !is_typed(word) && is_stop_word(folded);
  }

  // Each is a clause of its own.
  void add_plain_words(std::string_view text) {
    const auto add = [&](const Words& words) {
      Clause clause;
      add_patterns(words, false, false, clause);
      if (!clause.any.empty()) plan_.clauses.push_back(std::move(clause));
    };
    const char* run = nullptr;
    for (const Word& word : words_of(text)) {
      if (!word.unspaced) {
        if (!is_skipped(word, fold(word.text))) add({word});
        continue;
      }
      if (run == nullptr) run = word.begin();
      if (!word.next.empty()) continue;
      for (const std::string_view piece : split_unspaced({std::exchange(run, nullptr), word.end()}))
        add(words_of(piece));
    }
  }

  void add_patterns(const Words& words, bool quoted, bool in_title, Clause& clause) {
    if (words.empty() || full()) return;
    const std::size_t first = clause.any.size();
    clause.any.push_back(phrase(words));
    if (words.size() == 1 && !words.front().unspaced) {
      if (first == 0 && !quoted && !is_typed(words.front())) clause.word = words.front().text;
      add_parts(words.front(), quoted, clause);
    }
    for (Pattern& pattern : std::span(clause.any).subspan(first)) pattern.in_title = in_title;
  }

  Pattern phrase(const Words& words) {
    Pattern pattern;
    for (std::uint16_t offset = 0; offset < words.size() && (offset == 0 || !full()); ++offset) {
      pattern.length = static_cast<std::uint16_t>(offset + 1);
      // The last character of a run is in the pair before it.
      if (offset > 0 && !words[offset - 1].next.empty() && words[offset].next.empty()) continue;
      const std::string folded = fold(words[offset].pair());
      const bool counts = words.size() == 1 || !is_skipped(words[offset], folded);
      pattern.steps.push_back(
          {slot_for(folded, counts ? whole_weight() : kNoWeight, is_typed(words[offset])), offset});
    }
    return pattern;
  }

  // They match within a longer identifier, or, unless quoted, as separate words.
  void add_parts(const Word& word, bool quoted, Clause& clause) {
    // The index does not keep the order of parts, and "1-2" is not "2-1".
    if (quoted && absl::ascii_isdigit(word.text.front())) return;
    const auto parts = identifier_parts(word.text);
    if (parts.size() < 2) return;
    Pattern together;
    Pattern apart{.length = static_cast<std::uint16_t>(parts.size())};
    for (const std::string_view part : parts) {
      const std::string folded = fold(part);
      const float weight =
          is_stop_word(folded) ? kNoWeight : whole_weight() * kPartsWeight / static_cast<float>(parts.size());
      together.steps.push_back({slot_for(folded, weight), 0});
      apart.steps.push_back({together.steps.back().slot, static_cast<std::uint16_t>(apart.steps.size())});
    }
    clause.any.push_back(std::move(together));
    if (!quoted) clause.any.push_back(std::move(apart));
  }

  Pattern site(std::string_view text) {
    while (text.starts_with('*') || text.starts_with('.')) text.remove_prefix(1);
    const std::optional<Url> url =
        parse_url(std::string(text.find("://") == std::string_view::npos ? "https://" : "").append(text));
    if (!url) query_.notes.push_back(fmt::format(R"("{}" is not a site; try site:example.org.)", text));
    const Url given = url.value_or(Url());
    std::string site = given.host.substr(given.host.starts_with("www.") ? 4 : 0);
    int folders = 0;
    for (const absl::string_view folder : absl::StrSplit(given.path, '/', absl::SkipEmpty())) {
      if (++folders <= kSiteFolders) site.append("/").append(folder.data(), folder.size());
    }
    if (folders > kSiteFolders)
      query_.notes.push_back("Only three folders count after a site: " + site + " was searched.");
    return {{{slot_for(IndexTerms{site_term(site)}, kNoWeight)}}};
  }

  ParsedQuery& query_;
  const Snapshot& index_;
  Plan& plan_;
  const char* typing_at_;
  bool skips_stop_words_;
  bool excluding_ = false;  // The condition at hand is.
  bool cut_short_ = false;
};

}  // namespace

void add_clauses(ParsedQuery& query, bool prefix, const Snapshot& index, Plan& plan) {
  ClauseMaker maker(query, prefix, index, plan);
  for (const Condition& condition : query.conditions) maker.add(condition);
  if (maker.cut_short()) query.notes.emplace_back("Only the first 128 words of the query were used.");
}

}  // namespace waymark
