// Whose marks one would rather not hear. It is local: they are stored and relayed as before, and nobody is
// told.
#pragma once

#include <set>

#include "pool/record_store.hpp"
#include "privacy/site_rules.hpp"

namespace waymark {

struct Mutes {
  bool cover(AuthorId author, std::string_view host) const {
    return authors.contains(author) || (!sites.empty() && is_blocked(sites, host));
  }

  bool operator==(const Mutes&) const = default;

  std::set<AuthorId> authors;
  SiteRules sites;
};

Mutes read_mutes(Database& db);
void set_muted(Database& db, PoolId pool, const PublicKey& member, bool muted);
void set_muted(Database& db, const std::string& site, bool muted);
std::set<PublicKey> muted_members(Database& db, PoolId pool);

}  // namespace waymark
