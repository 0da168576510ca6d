#pragma once

#include "cli/show.hpp"

namespace waymark::cli {

void show_pool(std::ostream& out, const Json& pool);
void show_pools(std::ostream& out, const Json& list);
void show_invite(std::ostream& out, const Json& invite);
void show_invitation(std::ostream& out, const Json& inspected);
void show_invitations(std::ostream& out, const Json& list);
void show_sync(std::ostream& out, const Json& report);

}  // namespace waymark::cli
