#include "pool/administration.hpp"

#include <limits>
#include <stdexcept>

namespace waymark {
namespace {

// Former members stay in the roster, so that they can learn of their end and retract. A larger branch whose
// marks are erased is taken for a flood, and leaves no trace.
constexpr std::size_t kLargestBranchKept = 256;

std::vector<RecordHash> deeds_to_keep(const Member& member, const std::set<RecordKey>& but = {}) {
  std::vector<RecordHash> hashes;
  for (const std::vector<RecordKey>* keys : {&member.deeds, &member.admissions}) {
    for (const RecordKey& key : *keys) {
      if (!but.contains(key)) hashes.push_back(hash_of(key));
    }
  }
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
  if (pool.me().admin && pool.is_linked())
    throw std::invalid_argument("you can administer the pool only from the device with which you joined it");
  if (pool.me().admin) return pool.me();
  throw std::invalid_argument("only an administrator of " + pool.settings().name +
                              " can do that; `waymark pool members` shows who is one");
}

void appoint(Pool& pool, const Member& member, Instant now) {
  const Member& me = require_admin(pool);
  if (member.admin) return;
  if (member.membership != Membership::member)
    throw std::invalid_argument(member.name + " is no longer a member");
  if (member.dismissed_by && member.dismissed_by < me.rank)
    throw std::invalid_argument(member.name +
                                " was dismissed by your senior, so it takes one to appoint them again");
  if (member.term == std::numeric_limits<std::uint32_t>::max())
    throw std::invalid_argument(member.name + " has been dismissed for good");
  pool.publish({pool.seal(pool.member_key(), Appointment{member.key, member.term + 1}, now)});
}

void dismiss(Pool& pool, const Member& member, Instant now) {
  require_senior(pool, member);
  // One who has left still has a key that outranks their juniors.
  if (member.rank > pool.me().rank && !member.dismissed_by)
    pool.publish(
        {pool.seal(pool.member_key(), Dismissal{member.key, member.term, deeds_to_keep(member)}, now)});
}

void open_pool(Pool& pool, Instant now) {
  require_admin(pool);
  if (!pool.roster().is_open()) pool.publish({pool.seal(pool.member_key(), Opening{}, now)});
  pool.agree(now);
}

void set_questions(Pool& pool, std::vector<Question> questions, Instant now) {
  require_admin(pool);
  if (questions.size() > kMaxQuestions)
    throw std::invalid_argument("a pool can have at most 32 practice questions");
  pool.publish({pool.seal(pool.member_key(),
                          Exercise{pool.roster().exercise().revision + 1, std::move(questions)}, now)});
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
    if (one->key != member.key && !one->rank) continue;
    plan.removals.push_back({one->key, deeds_to_keep(*one, forgotten), last_day, erase, branch});
  }
  return plan;
}

void remove(Pool& pool, RemovalPlan plan, Instant now) {
  std::vector<Record> records;
  records.reserve(plan.removals.size());
  for (Removal& removal : plan.removals)
    records.push_back(pool.seal(pool.member_key(), std::move(removal), now));
  pool.publish(std::move(records));
}

}  // namespace waymark
