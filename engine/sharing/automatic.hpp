// Takes marks from the outbox to their pools without a click: it holds them, asks for their public copies,
// and sends those that pass in batches. It has no socket, thread or clock. Each call takes a turn at the
// profile, and anything may have changed between two.
//
// Waiting is counted on a steady clock and in memory, from when a mark was first seen here as it is now. So
// no date, whether a browser's or the machine's, can shorten it, and sleep or a restart only lengthens it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pages/texts.hpp"
#include "sharing/prospect.hpp"

namespace waymark {

inline constexpr Millis kHoldingTime = std::chrono::minutes(15);
// Batches follow each other at random, whether or not there is anything to send.
inline constexpr Millis kLongestBatchGap = std::chrono::minutes(20);

struct Clocks {
  Instant wall;
  Millis steady{};
};

// A mark whose public copy is wanted.
struct PendingCheck {
  PoolId pool{};
  OutboxMark entry;
  bool listed = false;  // By the engine, under this very URL.
};

// What a copy is to be compared with.
struct Comparison {
  std::int64_t text_row = 0;
  PackedText text;
  Seen seen;  // Without that text.
};

// Needs no turn at the profile.
std::variant<Objection, PublicForm> compare(const PendingCheck& check, const Comparison& comparison,
                                            const PublicCopy& copy);

class AutomaticSharing {
 public:
  struct Round {
    std::size_t sent = 0;
    std::vector<PendingCheck> checks;
    std::optional<Millis> next;  // On the steady clock. Empty while no pool has a scope.
  };

  // Notices new and changed marks, and sends a batch if one is due.
  Round round(Profile& profile, Clocks now);

  // Why a request for `url`, the check's own or a redirect's, must not be made; or nothing.
  static std::string forbids(Profile& profile, const PendingCheck& check, const Url& url, Instant now);
  static Comparison comparison(Profile& profile, const PendingCheck& check, const Url& reached);

  // Each check ends in one of these. They do nothing if its mark has changed meanwhile.
  static void note_passed(Profile& profile, const PendingCheck& check, const Comparison& comparison,
                          const PublicForm& form, Instant now);
  static void note_failed(Profile& profile, const PendingCheck& check, const Objection& objection,
                          Instant now);
  // The fetch may work later. A site that `answered`, unlike a network that is down, gets few more tries.
  void note_postponed(Profile& profile, const PendingCheck& check, const std::string& problem, bool answered,
                      Clocks now);

 private:
  struct Hold {
    int weight = 0;
    Millis since{};
    Millis next_try{};
    int failures = 0;
    int refusals = 0;
  };
  using Holds = std::map<std::string, Hold>;  // By the entry's id, which stands for the rest of the mark.

  // Returns the marks that may leave now, in their public form.
  std::vector<OutboxMark> review(Profile& profile, Pool& pool, Clocks now, Holds& holds, Round& round) const;

  Holds holds_;
  Millis next_batch_{};
};

}  // namespace waymark
