#include "lab/pools/schedule.hpp"

#include <ostream>
#include <random>

#include "lab/pools/chronicle.hpp"
#include "pool/administration.hpp"
#include "pool/door.hpp"

namespace waymark::lab {
namespace {

using namespace std::chrono_literals;
using Node = Swarm::Node;
using Days = std::chrono::days;

constexpr std::size_t kMostNodes = 7;
constexpr int kSteps = 40;
constexpr int kTries = 4;  // To find a member who can take an action.
constexpr int kHealingMinutes = 60;
constexpr std::int64_t kSmallQuota = 1500;  // About four marks.
constexpr std::size_t kPages = 4;

std::string page(std::size_t number) { return "https://example.org/" + std::to_string(number); }

class Schedule {
 public:
  Schedule(std::uint64_t seed, Happenings& happenings, std::ostream* story)
      : random_(seed),
        chronicle_{.quota = one_in(4) ? kSmallQuota : kQuotaBytes},
        swarm_(random_(), chronicle_.quota),
        happenings_(happenings),
        story_(story) {
    swarm_.tap = [this](const Node& from, const Node& to, std::string_view bytes) {
      check_message(chronicle_, from, to, bytes);
    };
  }

  void play() {
    // Each schedule leaves out some kinds of action, so that the rest meet more often.
    std::vector<const Action*> deck;
    for (const Action& action : kActions) deck.insert(deck.end(), one_in(4) ? 0 : action.weight, &action);
    for (int step = 0; step < 3; ++step) {
      take(kActions[0], swarm_.nodes.front());
      swarm_.run(200ms);
    }
    for (int step = 0; step < kSteps && !deck.empty(); ++step) {
      const Action& action = *any(deck);
      for (int tries = 0; tries < kTries && !take(action, any(swarm_.nodes));) ++tries;
      const auto pause = static_cast<std::int64_t>(below(one_in(8) ? 40'000 : one_in(2) ? 400 : 30));
      swarm_.run(Millis(pause));
      watch();
    }
  }

  void heal() {
    // What a disowned device has yet to say of the other device's marks is not heard.
    for (auto& [key, retraction] : chronicle_.retractions) {
      const auto mark = chronicle_.marks.find(std::get<Retraction>(retraction.record.content).record);
      retraction.safe &= !disowned_.contains(retraction.node) || mark->second.node == retraction.node;
    }
    swarm_.most_delay = 10ms;
    for (Node& node : swarm_.nodes) {
      node.stalled = false;
      node.side = 0;
      node.skew = {};
      if (!node.gossip) swarm_.start(node);
    }
    // A horizon moves at the next meeting after midnight, so the check is not to fall between the two.
    swarm_.leap(day_of(swarm_.wall()) + 25h - swarm_.wall());
    for (int minute = 1;; ++minute) {
      for (Node& node : swarm_.nodes) {
        if (node.replica().has_ended()) swarm_.sync(node);
      }
      swarm_.run(1min);
      watch();
      try {
        check_agreement(swarm_);
        check_outcome(chronicle_, swarm_);
        break;
      } catch (const std::logic_error&) {
        if (minute == kHealingMinutes) throw;
      }
    }
    check_restart(any(swarm_.nodes));
  }

  void describe() const {
    for (const Node& node : swarm_.nodes) {
      *story_ << node.name() << (node.listens ? " listens," : "") << " has";
      for (const auto& [key, bytes, withheld] : node.profile->db().rows<RecordKey, std::string, bool>(
               "SELECT key, bytes, withheld FROM records ORDER BY key")) {
        *story_ << ' ' << reread_record(node.replica().pool(), bytes).value_or(Record()).content.index()
                << ':' << to_hex(view(hash_of(key))).substr(0, 3) << (withheld ? "*" : "");
      }
      *story_ << "\n  and sees";
      for (const Node& other : swarm_.nodes) {
        if (node.pool->roster().device(other.device) != nullptr)
          *story_ << ' ' << other.name() << (node.pool->roster().has_ended(other.device) ? "(gone)" : "");
      }
      *story_ << '\n';
    }
  }

 private:
  // Returns whether it did anything. Like a command, it may throw if the member has no right to.
  struct Action {
    const char* name;
    std::size_t weight;
    bool (Schedule::*act)(Node&);
  };
  static const std::array<Action, 24> kActions;

  struct Saved {
    Backup backup;
    std::size_t nodes = 0;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class List>
  List::reference any(List& list) {
    return *std::next(list.begin(), static_cast<std::ptrdiff_t>(below(list.size())));
  }

  bool take(const Action& action, Node& node) {
    detail_.clear();
    try {
      if (!(this->*action.act)(node)) return false;
    } catch (const std::invalid_argument&) {
      return false;
    }
    ++happenings_[action.name];
    if (story_ != nullptr)
      *story_ << swarm_.clock().count() << " ms: " << node.name() << ": " << action.name << detail_ << '\n';
    return true;
  }

  void watch() {
    for (const Node& node : swarm_.nodes) {
      check_holdings(chronicle_, node);
      // Two wrong clocks can erase a mark before it has left.
      for (auto& [key, mark] : chronicle_.marks)
        mark.safe &= mark.node != node.index || mark.record.by.expires >= node.replica().horizon();
    }
  }

  void check_restart(Node& node) {
    const auto state = [&] {
      node.profile->settle();
      std::vector<Result> given(kPages);
      for (std::size_t number = 0; number < kPages; ++number) given[number].url = page(number);
      std::map<std::string, long> scores;
      for (const Result& result : node.profile->ranker().rank("query", given, swarm_.wall()))
        scores[result.url] = std::lround(result.score * 1e4);
      return std::tuple(node.hash(), node.pool->membership(), node.replica().horizon(), scores);
    };
    const auto before = state();
    swarm_.start(node);
    if (state() != before) throw std::logic_error(node.name() + " is not the same after a restart");
  }

  // An administrator by their own account, since most members are none.
  Node& some_admin() {
    std::vector<Node*> admins{&swarm_.nodes.front()};
    for (Node& node : swarm_.nodes) {
      if (node.index != 0 && node.pool->membership() == Membership::member && node.pool->me().admin)
        admins.push_back(&node);
    }
    Node& admin = *any(admins);
    detail_ += " by " + admin.name();
    return admin;
  }

  static Member as_seen_by(const Node& viewer, const Node& node) {
    const Member* member = viewer.pool->roster().member(node.pool->member());
    if (member == nullptr) throw std::invalid_argument("no such member");
    return *member;
  }

  Mark some_mark() {
    return {"query", parse_url(page(below(kPages))).value_or(Url()), std::string(below(200), 't'), 50};
  }

  // Joining

  bool use(const Invite& invite) {
    if (swarm_.nodes.size() == kMostNodes) return false;
    const Node* node = swarm_.join(invite, one_in(2), one_in(4) ? static_cast<int>(below(10)) : -1);
    if (node == nullptr) return false;
    const Node& inviter = swarm_.first_device(invite.inviter);
    chronicle_.entrances.push_back({invite.inviter, invite.kind == InvitationKind::reusable ||
                                                        chronicle_.entrances[inviter.index].outsider});
    if (invite.open && invite.kind != InvitationKind::device) chronicle_.agreed.insert(node->pool->member());
    detail_ += " " + node->name() + " through " + inviter.name();
    return true;
  }

  bool invite(Node& node, InvitationKind kind) {
    const Invite& made = invites_.emplace_back(swarm_.invite(node, kind));
    if (!node.listens) swarm_.run(300ms);
    return use(made);
  }

  bool join(Node& node) { return invite(node, InvitationKind::single); }
  bool join_open(Node& node) { return invite(node, InvitationKind::reusable); }
  bool link(Node& node) { return invite(node, InvitationKind::device); }
  bool join_late(Node& /*any*/) { return !invites_.empty() && use(any(invites_)); }

  // Content

  bool mark(Node& node) {
    const Instant now = node.now().wall;
    std::vector<Record> records;
    // A large batch makes inner branches in the key tree.
    for (std::size_t count = one_in(40) ? kLeafKeys + 2 : 1 + below(2); count > 0; --count) {
      const Record& record = records.emplace_back(node.pool->seal_mark(some_mark(), day_of(now), now));
      chronicle_.marks[record.key] = {record, node.index};
      detail_ += " " + to_hex(view(hash_of(record.key))).substr(0, 3);
    }
    node.pool->publish(std::move(records));
    return true;
  }

  bool retract(Node& node) {
    auto own = node.profile->db().rows<RecordKey>("SELECT key FROM records JOIN shared_marks USING (id)");
    if (own.empty()) return false;
    const RecordKey key = std::get<0>(any(own));
    const Record record = node.pool->seal(node.pool->device(), Retraction{key}, node.now().wall);
    chronicle_.retractions[record.key] = {record, node.index};
    node.pool->publish({record});
    detail_ += " " + to_hex(view(hash_of(key))).substr(0, 3);
    return true;
  }

  // Administration

  bool appoint(Node& node) {
    Node& admin = some_admin();
    if (as_seen_by(admin, node).admin) return false;
    waymark::appoint(*admin.pool, as_seen_by(admin, node), admin.now().wall);
    return true;
  }

  bool dismiss(Node& /*any*/) {
    Node& node = some_admin();
    Node& admin = some_admin();
    waymark::dismiss(*admin.pool, as_seen_by(admin, node), admin.now().wall);
    chronicle_.accused.insert(node.pool->member());
    return true;
  }

  bool remove(Node& node) {
    Node& admin = some_admin();
    const bool branch = one_in(3);
    const bool erase = one_in(2);
    const RemovalPlan plan =
        plan_removal(*admin.pool, as_seen_by(admin, node), branch, erase, admin.now().wall);
    waymark::remove(*admin.pool, plan, admin.now().wall);
    for (const Removal& removal : plan.removals) {
      chronicle_.accused.insert(removal.member);
      chronicle_.removals.push_back({{.content = removal}, admin.index});
    }
    detail_ += std::string(branch ? ", with branch" : "") + (erase ? ", with erase" : "");
    return !plan.removals.empty();
  }

  bool open(Node& /*any*/) {
    Node& admin = some_admin();
    chronicle_.agreed.insert(admin.pool->member());
    open_pool(*admin.pool, admin.now().wall);
    return true;
  }

  bool agree(Node& node) {
    node.pool->agree(node.now().wall);
    chronicle_.agreed.insert(node.pool->member());
    return true;
  }

  // The founder's first device stays, so that the pool has a member whom all can reach.
  bool leave(Node& node) {
    if (node.index == 0) return false;
    const bool erase = !node.pool->is_linked() && one_in(2);
    node.pool->leave(erase, node.now().wall);
    chronicle_.departed.insert(node.device);
    if (!node.pool->is_linked()) chronicle_.departed.insert(node.pool->member());
    detail_ += erase ? ", with erase" : "";
    return true;
  }

  bool unlink(Node& /*any*/) {
    for (Node& linked : swarm_.nodes) {
      if (!linked.pool->is_linked() || chronicle_.departed.contains(linked.device)) continue;
      const Node& first = swarm_.first_device(linked.pool->member());
      first.pool->unlink(linked.device, first.now().wall);
      chronicle_.departed.insert(linked.device);
      disowned_.insert(linked.index);
      detail_ += " " + linked.name();
      return true;
    }
    return false;
  }

  bool sync(Node& node) {
    if (node.gossip) node.gossip->sync(node.now(), [](const SyncReport& /*any*/) {});
    return node.gossip != nullptr;
  }

  // Faults

  bool partition(Node& /*any*/) {
    const std::size_t sides = 1 + below(3);
    for (Node& node : swarm_.nodes) {
      node.side = static_cast<int>(below(sides));
      detail_ += " " + std::to_string(node.side);
    }
    return true;
  }

  bool break_connections(Node& node) {
    swarm_.break_connections(node);
    return true;
  }

  bool delay(Node& /*any*/) {
    swarm_.most_delay = Millis(one_in(2) ? 10 : 10 + below(one_in(4) ? 15'000 : 300));
    return true;
  }

  bool stall(Node& node) {
    node.stalled = !node.stalled;
    return true;
  }

  bool kill_or_restart(Node& node) {
    node.gossip ? swarm_.stop(node) : swarm_.start(node);
    return true;
  }

  // The first time it saves, and later it goes back to that.
  bool restore(Node& /*any*/) {
    if (saved_.empty() || one_in(3)) {
      const Node& node = any(swarm_.nodes);
      saved_.try_emplace(node.index, Saved{node.disk.back_up(), swarm_.nodes.size()});
      if (story_ != nullptr) *story_ << node.name() << " is backed up, unless it was\n";
      return false;
    }
    const auto& [index, saved] = any(saved_);
    Node& node = swarm_.nodes[index];
    swarm_.start(node, saved.backup);
    for (auto* shelf : {&chronicle_.marks, &chronicle_.retractions}) {
      for (auto& [key, made] : *shelf) made.safe &= made.node != index || node.replica().has(key);
    }
    for (Signed& removal : chronicle_.removals) removal.safe &= removal.node != index;
    for (std::size_t later = saved.nodes; later < swarm_.nodes.size(); ++later)
      chronicle_.entrances[later].safe = false;
    std::erase_if(chronicle_.heard, [&](const auto& entry) { return entry.first == node.index; });
    detail_ += " of " + node.name();
    return true;
  }

  bool set_clock(Node& node) {
    std::array skews{0, 0, -1, 2, -900, 900, 900, 20'000};
    node.skew = Days(any(skews));
    detail_ += " " + std::to_string(node.skew / Days(1));
    return true;
  }

  // Whoever is offline meanwhile has been away for that long. Marks last 730 days.
  bool pass_days(Node& /*any*/) {
    std::array spans{1, 3, 100, 400, 400};
    const Days span(any(spans));
    swarm_.leap(span);
    detail_ += " " + std::to_string(span.count());
    return true;
  }

  bool push(const Node& from, const std::vector<std::string>& records) {
    wire::Message request;
    for (const std::string& bytes : records) request.mutable_push()->add_records(bytes);
    Node& to = any(swarm_.nodes);
    detail_ += " to " + to.name();
    return !records.empty() && to.listens && &to != &from && swarm_.ask(to, from.curve, request);
  }

  // Old marks, be they retracted, expired or void, some of them damaged; and the roster as it once was.
  bool replay(Node& node) {
    std::vector<std::string> records = std::move(overheard_);
    overheard_.clear();
    for (const StoredKey& stored : node.replica().tree().keys(shelf_prefix(Shelf::roster))) {
      if (one_in(4)) overheard_.push_back(node.replica().bytes(stored.key).value_or(""));
    }
    for (int count = 0; count < 4 && !chronicle_.marks.empty(); ++count) {
      std::string& bytes = records.emplace_back(any(chronicle_.marks).second.record.bytes);
      if (one_in(3)) any(bytes) ^= 1;
    }
    // In another's name.
    const Authorship victim{any(swarm_.nodes).pool->member(), day_of(swarm_.wall())};
    if (victim.member != node.pool->member()) {
      const PoolKey& pool = node.replica().pool();
      for (Content content : {Content(some_mark()), Content(Departure{.erase = true})}) {
        records.push_back(
            seal_record(pool, node.pool->device(), victim, std::move(content), node.profile->random()).bytes);
      }
    }
    return push(node, records);
  }

  // One who knows of their removal signs on, and tries somebody who may not.
  bool defy(Node& /*any*/) {
    const auto rogue = std::ranges::find(swarm_.nodes, Membership::removed,
                                         [](const Node& one) { return one.pool->membership(); });
    if (rogue == swarm_.nodes.end()) return false;
    const auto seal = [&](Content content, Day expires) {
      return rogue->pool->seal(rogue->pool->is_linked() ? rogue->pool->device() : rogue->pool->member_key(),
                               std::move(content), swarm_.wall() + Days(below(3)), expires);
    };
    const Record mark = seal(some_mark(), day_of(swarm_.wall()) + Days(730));
    chronicle_.marks[mark.key] = {mark, rogue->index, false};
    const PublicKey victim = any(swarm_.nodes).pool->member();
    chronicle_.accused.insert(victim);
    detail_ += " by " + rogue->name();
    return push(*rogue, {mark.bytes, seal(Removal{victim, {}, day_of(swarm_.wall()), true}, kNever).bytes});
  }

  std::mt19937_64 random_;
  Chronicle chronicle_;
  Swarm swarm_;
  Happenings& happenings_;
  std::ostream* story_;
  std::string detail_;  // Of the action under way, for the story.
  std::deque<Invite> invites_;
  std::map<std::size_t, Saved> saved_;
  std::vector<std::string> overheard_;
  std::set<std::size_t> disowned_;
};

const std::array<Schedule::Action, 24> Schedule::kActions{{
    {"join", 2, &Schedule::join},
    {"join by a reusable invitation", 4, &Schedule::join_open},
    {"join by an old invitation", 2, &Schedule::join_late},
    {"link a device", 2, &Schedule::link},
    {"mark", 10, &Schedule::mark},
    {"retract", 7, &Schedule::retract},
    {"appoint", 4, &Schedule::appoint},
    {"dismiss", 3, &Schedule::dismiss},
    {"remove", 3, &Schedule::remove},
    {"open", 2, &Schedule::open},
    {"agree", 3, &Schedule::agree},
    {"leave", 1, &Schedule::leave},
    {"unlink", 1, &Schedule::unlink},
    {"partition", 4, &Schedule::partition},
    {"break connections", 2, &Schedule::break_connections},
    {"delay", 2, &Schedule::delay},
    {"stall", 2, &Schedule::stall},
    {"kill or restart", 3, &Schedule::kill_or_restart},
    {"restore", 4, &Schedule::restore},
    {"set a clock", 2, &Schedule::set_clock},
    {"pass days", 3, &Schedule::pass_days},
    {"replay and forge", 2, &Schedule::replay},
    {"defy a removal", 2, &Schedule::defy},
    {"sync", 2, &Schedule::sync},
}};

}  // namespace

std::string run_schedule(std::uint64_t seed, Happenings& happenings, std::ostream* story) {
  Schedule schedule(seed, happenings, story);
  std::string problem;
  try {
    schedule.play();
    schedule.heal();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  if (story != nullptr) schedule.describe();
  return problem;
}

}  // namespace waymark::lab
