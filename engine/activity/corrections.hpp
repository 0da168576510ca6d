// What the user says outright, over what Waymark has inferred. Each is an event like any other, so it is
// exported, restored and forgotten with the search that it is about. These make the events, and throw
// std::invalid_argument if there is nothing to correct.
#pragma once

#include "activity/sessions.hpp"

namespace waymark {

// `vote` is 1, -1, or 0 to take one back. It is for the searches for `query` that led to the page or, without
// one, for the latest that did. If none did, a search for `query` is made up.
std::vector<Event> vote_on(Database& db, const Url& url, const std::string& query, int vote, Instant now,
                           const Random& random);

// Makes the search open a session, or go on with the one before.
Event cut_session(Database& db, SearchId search, bool opens, Instant now, const Random& random);

// Makes the search's session resume that of `earlier`, or start a mission.
Event set_mission(Database& db, SearchId search, std::optional<SearchId> earlier, Instant now,
                  const Random& random);

}  // namespace waymark
