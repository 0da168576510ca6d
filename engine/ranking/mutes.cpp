#include "ranking/mutes.hpp"

namespace waymark {

Mutes read_mutes(Database& db) {
  Mutes mutes;
  db.each<AuthorId>("SELECT id FROM muted_members JOIN authors USING (pool, member)",
                    [&](AuthorId author) { mutes.authors.insert(author); });
  db.each<std::string>("SELECT site FROM muted_sites",
                       [&](std::string site) { mutes.sites.emplace(std::move(site), true); });
  return mutes;
}

void set_muted(Database& db, PoolId pool, const PublicKey& member, bool muted) {
  db.transaction([&] {
    db.run("INSERT OR IGNORE INTO authors (pool, member) VALUES (?, ?)", pool, member);
    db.run(muted ? Sql("INSERT OR IGNORE INTO muted_members (pool, member) VALUES (?, ?)")
                 : Sql("DELETE FROM muted_members WHERE pool = ? AND member = ?"),
           pool, member);
  });
}

void set_muted(Database& db, const std::string& site, bool muted) {
  db.run(muted ? Sql("INSERT OR IGNORE INTO muted_sites (site) VALUES (?)")
               : Sql("DELETE FROM muted_sites WHERE site = ?"),
         site);
}

std::set<PublicKey> muted_members(Database& db, PoolId pool) {
  std::set<PublicKey> members;
  db.each<PublicKey>(
      "SELECT member FROM muted_members WHERE pool = ?",
      [&](const PublicKey& member) { members.insert(member); }, pool);
  return members;
}

}  // namespace waymark
