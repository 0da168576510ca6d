#include "lab/pools/chronicle.hpp"

namespace waymark::lab {
namespace {

using Node = Swarm::Node;

void insist(bool holds, const Node& node, const char* fault) {
  if (!holds) throw std::logic_error(node.name() + ' ' + fault);
}

// Withheld ones too.
std::set<RecordKey> keys_at(const Node& node) {
  std::set<RecordKey> keys;
  node.profile->db().each<RecordKey>("SELECT key FROM records",
                                     [&](const RecordKey& key) { keys.insert(key); });
  return keys;
}

const RecordKey& named_by(const Signed& retraction) {
  return std::get<Retraction>(retraction.record.content).record;
}

// Whether it fits its author's quota together with all of theirs that are later.
bool fits(const Chronicle& chronicle, const std::map<RecordKey, Signed>& shelf, const Record& record) {
  std::int64_t bytes = 0;
  for (auto later = shelf.find(record.key); later != shelf.end(); ++later) {
    if (later->second.record.by.member == record.by.member) bytes += std::ssize(later->second.record.bytes);
  }
  return bytes <= chronicle.quota;
}

bool is_known(const Swarm& swarm, const Node& node) {
  return swarm.nodes.front().pool->roster().device(node.device) != nullptr;
}

bool is_present(const Swarm& swarm, const Node& node) {
  return is_known(swarm, node) && !swarm.nodes.front().pool->roster().has_ended(node.device);
}

// It, or anyone on the way up to the founder.
bool is_accused(const Chronicle& chronicle, const Swarm& swarm, const Node& node) {
  for (const Node* one = &node;;) {
    const Entrance& entrance = chronicle.entrances[one->index];
    if (!entrance.inviter) return false;
    // The opening that let an outsider in may be the act of any administrator.
    if (chronicle.accused.contains(one->pool->member()) || (entrance.outsider && !chronicle.accused.empty()))
      return true;
    one = &swarm.first_device(*entrance.inviter);
  }
}

bool has_departed(const Chronicle& chronicle, const Node& node) {
  return chronicle.departed.contains(node.device) || chronicle.departed.contains(node.pool->member());
}

// A door's word is lost if it loses its access, or its database, before it has told anybody.
// NOLINTNEXTLINE(misc-no-recursion): a door came in before those whom it let in.
bool may_be_unknown(const Chronicle& chronicle, const Swarm& swarm, const Node& node) {
  if (node.index == 0) return false;
  const Node& door = swarm.nodes[node.door];
  const Entrance& entrance = chronicle.entrances[node.index];
  return !entrance.safe || has_departed(chronicle, door) || is_accused(chronicle, swarm, door) ||
         may_be_unknown(chronicle, swarm, door) ||
         may_be_unknown(chronicle, swarm, swarm.first_device(entrance.inviter.value_or(PublicKey())));
}

void check_tables(const Node& node) {
  Database& db = node.profile->db();
  insist(node.hash() == KeyTree(db, node.pool->id()).hash(""), node, "has a stale key tree");
  std::map<PublicKey, std::array<std::int64_t, 3>> tallies;  // Marks, and the bytes of two shelves.
  std::set<std::tuple<RecordKey, PublicKey>> named;
  db.each<std::string_view, bool, bool, bool>(
      "SELECT bytes, withheld, id IN (SELECT id FROM pool_marks), id IN (SELECT id FROM shared_marks) "
      "FROM records WHERE key >= x'01'",
      [&](std::string_view bytes, bool withheld, bool ranked, bool own) {
        const Record record = reread_record(node.replica().pool(), bytes).value_or(Record());
        insist(withheld == (node.pool->roster().validity(record) != Validity::stands), node,
               "withholds the wrong records");
        auto& [marks, content_bytes, retraction_bytes] = tallies[record.by.member];
        if (const auto* retraction = std::get_if<Retraction>(&record.content)) {
          named.emplace(retraction->record, record.by.member);
          retraction_bytes += std::ssize(bytes);
          return;
        }
        insist(ranked == (record.device != node.device) && own == (record.by.member == node.pool->member()),
               node, "has filed a mark wrongly");
        ++marks;
        content_bytes += std::ssize(bytes);
      });
  const auto rows = db.rows<RecordKey, PublicKey>("SELECT key, member FROM retractions");
  insist(named == std::set(rows.begin(), rows.end()), node, "has a wrong table of retractions");
  db.each<PublicKey, std::int64_t, std::int64_t, std::int64_t>(
      "SELECT member, marks, content_bytes, retraction_bytes FROM authors",
      [&](const PublicKey& member, auto... counts) {
        insist(tallies[member] == std::array{counts...}, node, "has a wrong tally");
      });
}

void check_roster(const Chronicle& chronicle, const Swarm& swarm) {
  const Roster& roster = swarm.nodes.front().pool->roster();
  for (const Node& node : swarm.nodes) {
    insist(
        is_known(swarm, node) || is_accused(chronicle, swarm, node) || may_be_unknown(chronicle, swarm, node),
        node, "has dropped out of the roster");
    insist(
        !roster.has_ended(node.device) || is_accused(chronicle, swarm, node) || has_departed(chronicle, node),
        node, "has lost its access for no reason");
  }
  for (const Signed& removal : chronicle.removals) {
    const auto& said = std::get<Removal>(removal.record.content);
    const Member* member = roster.member(said.member);
    insist(removal.node != 0 || !removal.safe || member == nullptr ||
               (member->membership == Membership::removed && member->terms.erased >= said.erase &&
                member->terms.last_day <= said.last_day),
           swarm.nodes.front(), "was overruled, though it is the founder");
  }
}

void check_marks(const Chronicle& chronicle, const Swarm& swarm, const std::set<RecordKey>& held) {
  const Node& founder = swarm.nodes.front();
  // It takes two clocks to erase what has expired.
  const bool alone =
      std::ranges::count_if(swarm.nodes, [&](const Node& one) { return is_present(swarm, one); }) == 1;
  const Day horizon = alone ? founder.replica().horizon() : day_of(swarm.wall());
  std::set<RecordKey> retracted;
  for (const auto& [key, retraction] : chronicle.retractions) retracted.insert(named_by(retraction));
  for (const auto& [key, mark] : chronicle.marks) {
    const Authorship& by = mark.record.by;
    const Node& maker = swarm.nodes[mark.node];
    const Member* author = founder.pool->roster().member(by.member);
    const bool may_stand = author != nullptr && !author->terms.erased && !author->terms.withdrawn &&
                           by.day <= author->terms.last_day && by.expires >= horizon;
    insist(may_stand || !held.contains(key), maker, "made a mark that should be gone, and is not");
    const bool must_stand = may_stand && mark.safe && is_present(swarm, maker) && !author->terms.withheld &&
                            !retracted.contains(key) && fits(chronicle, chronicle.marks, mark.record);
    insist(!must_stand || held.contains(key), maker, "made a mark that has been lost");
  }
}

}  // namespace

void check_message(const Chronicle& chronicle, const Node& from, const Node& to, std::string_view bytes) {
  const bool outsider = chronicle.entrances[to.index].outsider;
  const bool ended = from.pool->roster().has_ended(to.device);
  if (!outsider && !ended) return;
  for (const auto& [key, mark] : chronicle.marks) {
    if (bytes.find(mark.record.bytes) == std::string_view::npos) continue;
    insist(!ended, from, "sent a mark to a former member");
    insist(chronicle.agreed.contains(mark.record.by.member) || mark.record.by.member == to.pool->member(),
           from, "sent an outsider a mark whose author had not agreed");
  }
}

void check_holdings(Chronicle& chronicle, const Node& node) {
  const std::set<RecordKey> held = keys_at(node);
  for (const auto& [key, retraction] : chronicle.retractions) {
    if (held.contains(key)) chronicle.heard.emplace(node.index, key);
    insist(!held.contains(named_by(retraction)) || !chronicle.heard.contains({node.index, key}) ||
               !fits(chronicle, chronicle.retractions, retraction.record),
           node, "holds a mark after its retraction");
  }
  for (auto key = held.lower_bound(first_key(Shelf::content)); key != held.end(); ++key) {
    const auto mark = chronicle.marks.find(*key);
    insist(mark != chronicle.marks.end(), node, "holds a mark that nobody made");
    const PublicKey& author = mark->second.record.by.member;
    if (author == node.pool->member()) {
      insist(!node.replica().has_ended() || mark->second.node == node.index ||
                 node.pool->roster().member(author)->membership != Membership::member,
             node, "has been unlinked, and holds another device's mark");
      continue;
    }
    insist(!node.replica().has_ended(), node, "is a former member, and holds another's mark");
    insist(!chronicle.entrances[node.index].outsider || chronicle.agreed.contains(author), node,
           "is an outsider, and holds a mark whose author had not agreed");
  }
}

void check_agreement(const Swarm& swarm) {
  const std::string hash = swarm.nodes.front().hash();
  for (const Node& node : swarm.nodes) {
    if (is_present(swarm, node)) {
      insist(node.hash() == hash, node, "differs from the founder");
    } else if (is_known(swarm, node)) {
      insist(node.replica().has_ended(), node, "has not heard that it has lost its access");
      insist(!node.replica().has_undelivered(), node, "cannot deliver its last records");
    }
  }
}

void check_outcome(const Chronicle& chronicle, const Swarm& swarm) {
  check_roster(chronicle, swarm);
  const std::set<RecordKey> at_founder = keys_at(swarm.nodes.front());
  check_marks(chronicle, swarm, at_founder);
  for (const Node& node : swarm.nodes) {
    check_tables(node);
    if (!is_present(swarm, node)) continue;
    const std::set<RecordKey> held = keys_at(node);
    for (const auto& [key, retraction] : chronicle.retractions) {
      const bool owed =
          at_founder.contains(key) || (retraction.safe && is_known(swarm, swarm.nodes[retraction.node]) &&
                                       fits(chronicle, chronicle.retractions, retraction.record));
      insist(!owed || !held.contains(named_by(retraction)), node, "holds a retracted mark");
    }
  }
}

}  // namespace waymark::lab
