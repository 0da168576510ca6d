// The API's results, written for a person. All text passes through clean_text on its way to the terminal.
#pragma once

#include <ostream>
#include <string>

#include "api/json.hpp"

namespace waymark::cli {

// "1 mark", "2 searches".
std::string counted(std::size_t count, std::string_view noun);

void show_nothing(std::ostream& out, const Json& result);
void show_status(std::ostream& out, const Json& status);
void show_paused(std::ostream& out, const Json& settings);
void show_sites(std::ostream& out, const Json& settings);
void show_ranking(std::ostream& out, const Json& ranking);
void show_sessions(std::ostream& out, const Json& list);
void show_expertise(std::ostream& out, const Json& expertise);
void show_trust(std::ostream& out, const Json& trust);
void show_pool(std::ostream& out, const Json& pool);
void show_pools(std::ostream& out, const Json& list);
void show_invite(std::ostream& out, const Json& invite);
void show_invitation(std::ostream& out, const Json& inspected);
void show_sync(std::ostream& out, const Json& report);
void show_members(std::ostream& out, const Json& list);
void show_mark(std::ostream& out, const Json& mark);
void show_outbox(std::ostream& out, const Json& list);
void show_added(std::ostream& out, const Json& result);
void show_decided(std::ostream& out, const Json& result);

}  // namespace waymark::cli
