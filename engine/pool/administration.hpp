// What administrators sign. Each function throws std::invalid_argument if one has no right to.
#pragma once

#include "pool/pool.hpp"

namespace waymark {

// Returns oneself.
const Member& require_admin(const Pool& pool);

void appoint(Pool& pool, const Member& member, Instant now);
void dismiss(Pool& pool, const Member& member, Instant now);

// Allows reusable invitations, for good, and consents to that.
void open_pool(Pool& pool, Instant now);

void set_questions(Pool& pool, std::vector<Question> questions, Instant now);

struct RemovalPlan {
  std::vector<std::string> names;  // Of those who lose their access.
  std::int64_t erased_marks = 0;
  std::vector<Removal> removals;
};

// With `branch`, it takes in everyone who joined through the member, down to any senior administrator.
RemovalPlan plan_removal(const Pool& pool, const Member& member, bool branch, bool erase, Instant now);
void remove(Pool& pool, RemovalPlan plan, Instant now);

}  // namespace waymark
