// The commands of `waymark`, by subject.
#pragma once

#include "cli/command.hpp"

namespace waymark::cli {

void add_agent_commands(const Command& waymark);
void add_search_commands(const Command& waymark);
void add_import_commands(const Command& waymark);
void add_fetch_commands(const Command& waymark);
void add_forget_commands(const Command& waymark);
void add_ranking_commands(const Command& waymark);
void add_session_commands(const Command& waymark);
void add_standing_commands(const Command& waymark);
void add_pool_commands(const Command& waymark);
void add_scope_commands(const Command& pool);
void add_outbox_commands(const Command& waymark);
void add_ledger_commands(const Command& waymark);
void add_site_commands(const Command& waymark);

Option pool_param(const Command& command, const char* flag);

}  // namespace waymark::cli
