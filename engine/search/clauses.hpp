#pragma once

#include "search/plan.hpp"

namespace waymark {

// Analyses the query's words into the plan's clauses, and its slots with their terms and weights.
void add_clauses(ParsedQuery& query, bool prefix, const Snapshot& index, Plan& plan);

}  // namespace waymark
