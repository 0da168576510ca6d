// Practice questions: searches whose answers an administrator knows, which measure past performance outright,
// as Dondio and Longo (2011, 5.4) did. The results stay here unless the member shares them, as one level.
#pragma once

#include "pool/pool.hpp"
#include "trust/own_expertise.hpp"

namespace waymark {

// Each throws std::invalid_argument if it is out of turn.
void start_practice(Pool& pool, const Question& question, Instant now);
// Judges the question that was started last, by the searches since.
Effort finish_practice(Pool& pool, Instant now);

// Empty until it has been finished.
std::optional<Effort> practice_result(const Pool& pool, const Question& question);
void add_practice(const Pool& pool, Outcomes& outcomes);

}  // namespace waymark
