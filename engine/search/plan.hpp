// A query in the index's terms.
#pragma once

#include "index/snapshot.hpp"
#include "search/syntax.hpp"

namespace waymark {

inline constexpr std::size_t kMaxSlots = 128;

using SlotNumber = std::uint16_t;
using SlotNumbers = absl::InlinedVector<SlotNumber, 8>;

// One word of the query. Any of its terms stands for it, and the best of them scores.
struct Slot {
  IndexTerms terms;
  float weight = 0;
  bool required = false;
  bool leads_phrase = false;  // Its positions are read for every candidate.
  Counts counts;
  TermScorer scorer;
};

// Words at fixed distances from where it starts.
struct Pattern {
  struct Step {
    SlotNumber slot = 0;
    std::uint16_t offset = 0;
  };
  absl::InlinedVector<Step, 4> steps;  // The rarest first.
  std::uint16_t length = 1;            // In positions.
  bool in_title = false;
};

struct Clause {
  Need need = Need::optional;
  absl::InlinedVector<Pattern, 1> any;
  bool is_site = false;
  std::string_view word;  // As typed, if it is one word that might be misspelt.
};

struct TermList {
  std::uint32_t part = 0;
  SlotNumber slot = 0;
  PostingsHead head;
};

// A page matches if it has every required clause and no excluded one, and one of the optional ones unless
// some words are required. Its score is the sum over the slots that it has.
struct Plan {
  absl::InlinedVector<Slot, 6> slots;
  absl::InlinedVector<Clause, 6> clauses;  // In the query's order.
  bool wants_optional = false;
  bool matches_score = false;                 // No page matches without a slot that scores.
  bool is_any_scored = false;                 // And it needs no more than one of them.
  bool is_plain = false;                      // And any of them makes a match.
  SlotNumbers scored;                         // The heaviest first.
  absl::InlinedVector<SlotNumbers, 6> needs;  // A match has one slot of each, at least.
  absl::InlinedVector<TermList, 12> lists;    // By part, then by slot.
};

// With `prefix`, the last word also stands for the commonest words that start with it. Adds to the query's
// notes.
Plan make_plan(ParsedQuery& query, bool prefix, const Snapshot& index, Model model);

}  // namespace waymark
