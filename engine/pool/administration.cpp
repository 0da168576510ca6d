#include "pool/administration.hpp"

#include <stdexcept>

namespace waymark {
namespace {

// Former members stay in the roster, so that they can learn of their end and retract. A larger branch whose
// marks are erased is taken for a flood, and leaves no trace.
constexpr std::size_t kLargestBranchKept = 256;

std::vector<RecordHash> hashes_of(const std::vector<RecordKey>& keys) {
  std::vector<RecordHash> hashes(keys.size());
  std::ranges::transform(keys, hashes.begin(), hash_of);
  std::ranges::sort(hashes);
  return hashes;
}

void require_senior(const Pool& pool, const Member& member) {
  const Member& me = require_admin(pool);
  if (member.key == me.key)
    throw std::invalid_argument("that is you; ask a senior administrator, or use `waymark pool leave`");
  if (!outranks(me, member))
    throw std::invalid_argument(member.name + " is an administrator who is senior to you");
}

// The member, and those below them whom `me` outranks.
std::vector<const Member*> branch_of(const Roster& roster, const Member& top, const Member& me) {
  std::vector<const Member*> branch;
  std::vector<bool> within;
  for (const Member& member : roster.members()) {
    within.push_back(member.key == top.key ||
                     (member.inviter && within[*member.inviter] && outranks(me, member)));
    if (within.back()) branch.push_back(&member);
  }
  return branch;
}

// No mark that is here is lost to a clock that is behind.
Day last_day_of(const Pool& pool, const std::set<AuthorId>& authors, Instant now) {
  Day last = pool.today(now);
  pool.db().each<AuthorId, Day>(
      "SELECT author, day FROM pool_marks WHERE day > ?",
      [&](AuthorId author, Day day) { last = authors.contains(author) ? std::max(last, day) : last; },
      pool.today(now));
  return last;
}

}  // namespace

const Member& require_admin(const Pool& pool) {
  if (pool.me().admin) return pool.me();
  throw std::invalid_argument("only an administrator of " + pool.settings().name +
                              " can do that; `waymark pool members` shows who is one");
}

void appoint(Pool& pool, const Member& member, Instant now) {
  const Member& me = require_admin(pool);
  if (member.admin) return;
  if (member.membership != Membership::member)
    throw std::invalid_argument(member.name + " is no longer a member");
  if (member.rank && member.rank < me.rank)
    throw std::invalid_argument(member.name +
                                " was senior to you, so it takes a senior to appoint them again");
  pool.publish({pool.seal(pool.device(), Appointment{member.key, member.term + 1}, now)});
}

void dismiss(Pool& pool, const Member& member, Instant now) {
  require_senior(pool, member);
  if (member.admin)
    pool.publish(
        {pool.seal(pool.device(), Dismissal{member.key, member.term, hashes_of(member.deeds)}, now)});
}

void open_pool(Pool& pool, Instant now) {
  require_admin(pool);
  if (!pool.roster().is_open()) pool.publish({pool.seal(pool.device(), Opening{}, now)});
  pool.agree(now);
}

RemovalPlan plan_removal(const Pool& pool, const Member& member, bool branch, bool erase, Instant now) {
  require_senior(pool, member);
  const std::vector<const Member*> ended =
      branch ? branch_of(pool.roster(), member, pool.me()) : std::vector{&member};
  std::map<PublicKey, Author> authors = pool.replica().authors();
  RemovalPlan plan;
  std::set<AuthorId> ids;
  std::set<RecordKey> forgotten;
  for (const Member* one : ended) {
    if (one->membership == Membership::member) plan.names.push_back(one->name);
    if (erase) plan.erased_marks += authors[one->key].marks;
    ids.insert(authors[one->key].id);
    if (erase && ended.size() > kLargestBranchKept) forgotten.insert(one->admission);
  }
  if (plan.names.empty() && plan.erased_marks == 0 && member.membership == Membership::removed) return plan;
  const Day last_day = last_day_of(pool, ids, now);
  for (const Member* one : ended) {
    // An administrator does not fall with their inviter.
    if (one->key != member.key && !one->admin) continue;
    std::vector<RecordKey> kept = one->deeds;
    std::erase_if(kept, [&](const RecordKey& deed) { return forgotten.contains(deed); });
    plan.removals.push_back({one->key, hashes_of(kept), last_day, erase, branch});
  }
  return plan;
}

void remove(Pool& pool, RemovalPlan plan, Instant now) {
  std::vector<Record> records;
  records.reserve(plan.removals.size());
  for (Removal& removal : plan.removals) records.push_back(pool.seal(pool.device(), std::move(removal), now));
  pool.publish(std::move(records));
}

}  // namespace waymark
