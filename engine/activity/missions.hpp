// A mission is sessions, perhaps days apart, with one need behind them. Each session resumes the likest of
// the earlier ones, if any is like enough, so missions are decided as they happen and need no storage.
#pragma once

#include <span>

#include "activity/sessions.hpp"

namespace waymark {

// A session can resume one of this many before it.
inline constexpr std::size_t kMissionLookBack = 100;

// For each session, which are oldest first, the place of the first one of its mission.
std::vector<std::size_t> group_missions(Database& db, std::span<const Session> sessions);

}  // namespace waymark
