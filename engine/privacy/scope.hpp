// A member's scope in a pool: the exact hosts whose marks may leave by themselves, and those named internal,
// whose marks never may. Only the member's own yes puts a host here; a pool's proposal is just a list to
// show.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "pool/pool.hpp"

namespace waymark {

// To be shown before each yes.
inline constexpr std::string_view kScopeWarning =
    "When a search that you make from now on leads to one of these sites, the page's address and the words "
    "of "
    "your query that are on the page go to the pool under your name, without asking. Marks that are waiting "
    "already go on waiting. Waymark checks that the page is the same without your cookies, but it checks "
    "from "
    "this computer: a site that opens only on your VPN or office network can look public. Name such a site "
    "internal instead.";

struct ScopeHost {
  std::string host;
  bool internal = false;
  bool operator==(const ScopeHost&) const = default;
};

// From a host or a URL. Throws on a pattern, and on a local host that is not named internal.
ScopeHost read_scope_host(std::string_view text, bool internal);

std::vector<ScopeHost> scope_of(Database& db, PoolId pool);
// Covers the searches that are still to be made. A host that is there already, in the same role, is left
// alone.
void add_to_scope(Database& db, PoolId pool, const ScopeHost& host, Instant now);
// Throws if it is not there.
void remove_from_scope(Database& db, PoolId pool, const std::string& host);

// Whether any pool has a host whose marks may leave by themselves.
bool shares_automatically(Database& db);
// Whether the member has named it so, in any pool.
bool is_named_internal(Database& db, const std::string& host);

// The pool's proposal, less any host that is malformed. A local one is internal, whatever the pool says.
std::vector<ScopeHost> proposed_hosts(const Pool& pool);
bool is_proposed_internal(const Pool& pool, const std::string& host);
// For an administrator.
void propose_hosts(Pool& pool, std::span<const ScopeHost> hosts, Instant now);
void withdraw_hosts(Pool& pool, std::span<const ScopeHost> hosts, Instant now);
// The proposed hosts that would change the member's scope. None turns an internal host of theirs into a
// public one.
std::vector<ScopeHost> unaccepted_hosts(Database& db, const Pool& pool);

}  // namespace waymark
