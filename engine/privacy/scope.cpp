#include "privacy/scope.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "privacy/screen.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

bool is_pattern(std::string_view text) {
  return text.find('*') != std::string_view::npos || text.starts_with('.');
}

bool drop(Proposal& proposal, const std::string& host) {
  return std::erase(proposal.hosts, host) + std::erase(proposal.internal_hosts, host) != 0;
}

}  // namespace

ScopeHost read_scope_host(std::string_view text, bool internal) {
  if (is_pattern(text)) {
    throw std::invalid_argument("\"" + clean_text(text) +
                                "\" is a pattern; a scope takes exact hosts, such as docs.example.org");
  }
  std::string host = parse_site(text);
  if (!internal && is_private_host(host)) {
    throw std::invalid_argument(host + " is local or has no public name, so it can only be named internal");
  }
  return {std::move(host), internal};
}

std::vector<ScopeHost> scope_of(Database& db, PoolId pool) {
  std::vector<ScopeHost> hosts;
  db.each<std::string, bool>(
      "SELECT host, internal FROM scopes WHERE pool = ? ORDER BY internal, host",
      [&](std::string host, bool internal) { hosts.push_back({std::move(host), internal}); }, pool);
  return hosts;
}

void add_to_scope(Database& db, PoolId pool, const ScopeHost& host, Instant now) {
  db.run(
      "INSERT INTO scopes (pool, host, internal, since, last_visit) "
      "VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM visits)) ON CONFLICT DO UPDATE "
      "SET internal = excluded.internal, since = excluded.since, last_visit = excluded.last_visit "
      "WHERE internal != excluded.internal",
      pool, host.host, host.internal, now);
}

void remove_from_scope(Database& db, PoolId pool, const std::string& host) {
  if (db.run("DELETE FROM scopes WHERE pool = ? AND host = ?", pool, host) == 0)
    throw std::invalid_argument(host + " is not in your scope; `waymark pool scope` shows what is");
}

bool shares_automatically(Database& db) {
  return db.count("SELECT 1 FROM scopes WHERE NOT internal LIMIT 1") != 0;
}

bool is_named_internal(Database& db, const std::string& host) {
  return db.count("SELECT 1 FROM scopes WHERE host = ? AND internal LIMIT 1", host) != 0;
}

std::vector<ScopeHost> proposed_hosts(const Pool& pool) {
  const Proposal& proposal = pool.roster().proposal();
  std::map<std::string, bool> internal;
  for (const std::string& host : proposal.hosts) internal[host] = false;
  for (const std::string& host : proposal.internal_hosts) internal[host] = true;
  std::vector<ScopeHost> hosts;
  for (const auto& [host, named] : internal) {
    const std::optional<Url> url = parse_url("https://" + host);
    if (url && url->host == host && !is_pattern(host))
      hosts.push_back({host, named || is_private_host(host)});
  }
  return hosts;
}

bool is_proposed_internal(const Pool& pool, const std::string& host) {
  return std::ranges::count(pool.roster().proposal().internal_hosts, host) != 0;
}

void propose_hosts(Pool& pool, std::span<const ScopeHost> hosts, Instant now) {
  Proposal proposal = pool.roster().proposal();
  for (const ScopeHost& host : hosts) {
    drop(proposal, host.host);
    (host.internal ? proposal.internal_hosts : proposal.hosts).push_back(host.host);
  }
  pool.propose(std::move(proposal.hosts), std::move(proposal.internal_hosts), now);
}

void withdraw_hosts(Pool& pool, std::span<const ScopeHost> hosts, Instant now) {
  Proposal proposal = pool.roster().proposal();
  for (const ScopeHost& host : hosts) {
    if (!drop(proposal, host.host)) throw std::invalid_argument(host.host + " is not proposed");
  }
  pool.propose(std::move(proposal.hosts), std::move(proposal.internal_hosts), now);
}

std::vector<ScopeHost> unaccepted_hosts(Database& db, const Pool& pool) {
  const std::vector<ScopeHost> mine = scope_of(db, pool.id());
  std::vector<ScopeHost> hosts = proposed_hosts(pool);
  std::erase_if(hosts, [&](const ScopeHost& host) {
    return std::ranges::count(mine, host) != 0 || (!host.internal && is_named_internal(db, host.host));
  });
  return hosts;
}

}  // namespace waymark
