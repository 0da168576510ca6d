// Whether a waiting mark is on its way out by itself. This is the one statement of the conditions: the outbox
// shows it, and the fetch and the batch ask it again at the moment when they act.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.hpp"
#include "sharing/public_form.hpp"

namespace waymark {

struct Prospect {
  enum class Kind : std::uint8_t {
    out_of_scope,  // It needs approval, as do the next.
    barred,
    postponed,  // Nothing happens to it for now.
    unchecked,  // Its public copy is to be fetched.
    checked     // It leaves in `form`, once it has been held.
  };
  Kind kind = Kind::barred;
  std::string reason;
  PublicForm form;

  bool automatic() const { return kind >= Kind::postponed; }
};

Prospect prospect_of(Profile& profile, const Pool& pool, const OutboxMark& entry, Instant now);

// Whether an engine listed this very URL for the mark's query, in a browser.
bool was_listed(Database& db, const Mark& mark);

// What the screen says of a mark, given the hosts that the member has named internal.
std::vector<std::string> flags_of(Database& db, const Mark& mark);

// By the member's word or the pool's: a proposal may narrow a scope without a yes.
bool is_internal(Database& db, const Pool& pool, const std::string& host);

// The row of `texts` that a browser showed for a page, or 0.
std::int64_t seen_text(Database& db, const Url& url);

}  // namespace waymark
