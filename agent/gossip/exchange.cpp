#include "gossip/exchange.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "gossip/farewell.hpp"

namespace waymark {
namespace {

// Bounds on what a member who invents branches and records can cost.
constexpr int kMaxFruitlessAnswers = 4096;
constexpr std::size_t kMaxWaitingBytes = std::size_t{32} << 20;

constexpr int kMaxWaits = 2;
constexpr std::size_t kRecordsPerMember = 4;  // An invitation, an admission, a device and a card.

std::size_t bytes_of(const std::vector<Record>& records) {
  std::size_t bytes = 0;
  for (const Record& record : records) bytes += record.bytes.size();
  return bytes;
}

}  // namespace

Exchange::Exchange(const Meeting& meeting, std::vector<Prefix> filter)
    : meeting_(meeting),
      peer_was_known_(meeting.replica.roster().device(meeting.peer) != nullptr),
      filter_(std::move(filter)) {
  std::ranges::reverse(filter_);
}

std::optional<wire::Message> Exchange::next() {
  if (peer_was_known_ && meeting_.replica.roster().device(meeting_.peer) == nullptr)
    throw std::invalid_argument("it is no longer a member");
  if (stage_ == Stage::over) return std::nullopt;
  if (stage_ == Stage::unmet) {
    wire::Message request;
    meeting_.write_hello(*request.mutable_hello());
    expected_ = wire::Message::kGreeting;
    return request;
  }
  if (stage_ == Stage::reconciling && !meeting_.peer_has_ended()) {
    // A former member still compares rosters with one who lets it, in case its removal has been overruled.
    std::optional<wire::Message> request = reconcile();
    if (!meeting_.replica.has_ended() || (request && pass_.over_roster)) return request;
  }
  return part();
}

std::optional<wire::Message> Exchange::reconcile() {
  if (std::ssize(to_fetch_) >= kBatch || (to_compare_.empty() && !to_fetch_.empty())) return fetch();
  if (!to_compare_.empty()) return compare();
  if (!to_push_.empty()) return push();
  // The other side drops a record that comes in an earlier message than one that it rests on.
  if (pass_.over_roster && pass_.pushes > 1 && pass_.stored > 0)
    filter_.push_back(shelf_prefix(Shelf::roster));
  if (filter_.empty()) return std::nullopt;
  pass_ = {.over_roster = filter_.back() == shelf_prefix(Shelf::roster)};
  waiting_.clear();
  to_compare_.push_back(std::move(filter_.back()));
  filter_.pop_back();
  return compare();
}

std::optional<wire::Message> Exchange::part() {
  const Replica& replica = meeting_.replica;
  stage_ = Stage::parting;
  if (!replica.has_ended() && !meeting_.peer_has_ended() && !std::exchange(said_farewell_, true)) {
    expected_ = wire::Message::kFarewell;
    return appeal(meeting_);
  }
  if (replica.has_ended() == meeting_.peer_has_ended()) {
    throw std::invalid_argument(replica.has_ended() ? "it is no longer a member either"
                                                    : "it takes this member for a former one");
  }
  if (!std::exchange(said_farewell_, true)) {
    to_push_ = words_to_repeat(meeting_.replica);
  } else if (receipt_ == 0 && !replica.has_undelivered() && to_push_.empty()) {
    return std::nullopt;
  }
  expected_ = wire::Message::kFarewell;
  wire::Message request = farewell(meeting_, std::exchange(receipt_, 0));
  for (wire::Farewell& out = *request.mutable_farewell(); !to_push_.empty() && out.records_size() < kBatch;
       to_push_.pop_back()) {
    if (std::optional<std::string> bytes = replica.bytes(to_push_.back().key))
      out.add_records(*std::move(bytes));
  }
  return request;
}

wire::Message Exchange::compare() {
  wire::Message request;
  for (asked_.clear(); !to_compare_.empty() && std::ssize(asked_) < kBatch; to_compare_.pop_back()) {
    wire::Branch& branch = *request.mutable_compare()->add_branches();
    branch.set_prefix(asked_.emplace_back(to_compare_.back()));
    branch.set_hash(meeting_.replica.tree().hash(branch.prefix()));
  }
  expected_ = wire::Message::kDifferences;
  return request;
}

wire::Message Exchange::fetch() {
  wire::Message request;
  wire::Fetch& fetch = *request.mutable_fetch();
  for (std::size_t left = to_fetch_.size(); left > 0 && fetch.keys_size() < kBatch; --left) {
    const RecordKey key = to_fetch_.front();
    to_fetch_.pop_front();
    // Another member may have brought it meanwhile, or be about to: news comes from several at once.
    if (meeting_.replica.has(key)) continue;
    if (meeting_.replica.claim(key) || waits_ >= kMaxWaits) {
      fetch.add_keys(to_string(key));
    } else {
      to_fetch_.push_back(key);
    }
  }
  // An empty request passes the time.
  waits_ += static_cast<int>(fetch.keys().empty() && !to_fetch_.empty());
  expected_ = wire::Message::kFetched;
  return request;
}

wire::Message Exchange::push() {
  wire::Message request;
  for (wire::Records& push = *request.mutable_push(); !to_push_.empty() && push.records_size() < kBatch;
       to_push_.pop_back()) {
    std::ranges::pop_heap(to_push_, std::greater(), &StoredKey::row);
    if (std::optional<std::string> bytes = meeting_.replica.bytes(to_push_.back().key))
      push.add_records(*std::move(bytes));
  }
  ++pass_.pushes;
  expected_ = wire::Message::kStored;
  return request;
}

bool Exchange::has_expired(const RecordKey& key) const {
  return shelf_of(key) == Shelf::content && day_of(key) < horizon_;
}

void Exchange::offer(const std::vector<StoredKey>& keys) {
  for (const StoredKey& stored : keys) {
    if (has_expired(stored.key)) continue;
    to_push_.push_back(stored);
    std::ranges::push_heap(to_push_, std::greater(), &StoredKey::row);
  }
}

void Exchange::take(const wire::Message& answer) {
  const wire::Message::ContentCase expected = std::exchange(expected_, wire::Message::CONTENT_NOT_SET);
  require(++fruitless_ <= kMaxFruitlessAnswers);
  if (answer.has_farewell()) {
    stage_ = Stage::parting;
    receipt_ = take_farewell(meeting_, answer.farewell());
    return;
  }
  expect(answer, expected);
  // Nothing that a former member sends counts, unless it comes as a farewell.
  if (meeting_.peer_has_ended()) {
    stage_ = Stage::parting;
  } else if (answer.has_greeting()) {
    take_greeting(answer.greeting());
  } else if (answer.has_differences()) {
    take_differences(answer.differences());
  } else if (answer.has_fetched()) {
    take_records(answer.fetched());
  } else {
    const auto stored = std::min<std::size_t>(answer.stored().count(), kBatch);
    meeting_.traffic.sent += stored;
    pass_.stored += stored;
    // The pushes of one pass are as many as this side chose to make.
    --fruitless_;
  }
}

void Exchange::take_greeting(const wire::Hello& greeting) {
  Replica& replica = meeting_.replica;
  meeting_.take_hello(greeting);
  horizon_ = std::max(replica.horizon(), day_from_number(greeting.horizon()));
  stage_ =
      !replica.has_ended() && greeting.hash() == replica.tree().hash("") ? Stage::over : Stage::reconciling;
}

void Exchange::take_differences(const wire::Differences& differences) {
  const auto known = std::ssize(to_compare_);
  std::size_t next_branch = 0;
  for (const wire::Difference& difference : differences.differences()) {
    require(difference.branch() >= next_branch && difference.branch() < asked_.size());
    next_branch = difference.branch() + 1;
    take_difference(asked_[difference.branch()], difference);
  }
  // Earlier days come first, since later records rest on them.
  std::reverse(to_compare_.begin() + known, to_compare_.end());
}

void Exchange::take_difference(const Prefix& prefix, const wire::Difference& difference) {
  KeyTree& tree = meeting_.replica.tree();
  if (difference.children().empty()) {
    require(static_cast<std::size_t>(difference.keys_size()) <= kLeafKeys);
    std::set<RecordKey> theirs;
    for (const std::string& key : difference.keys()) theirs.insert(read_key(key));
    std::vector<StoredKey> mine = tree.keys(prefix);
    std::erase_if(mine, [&](const StoredKey& stored) { return theirs.erase(stored.key) != 0; });
    offer(mine);
    std::ranges::copy_if(theirs, std::back_inserter(to_fetch_),
                         [&](const RecordKey& key) { return !has_expired(key); });
    return;
  }
  require(difference.children_size() == kFanout && is_prefix(prefix + '\0'));
  char digit = 0;
  for (const std::string& hash : difference.children()) {
    const Prefix child = prefix + digit++;
    if (has_expired(highest_key(child))) continue;
    if (hash.empty()) {
      offer(tree.keys(child));
    } else if (hash != tree.hash(child)) {
      to_compare_.push_back(child);
    }
  }
}

void Exchange::take_records(const wire::Records& records) {
  const auto magnitude = [&] {
    return std::bit_width(meeting_.replica.roster().members().size() + waiting_.size() / kRecordsPerMember);
  };
  const auto before = magnitude();
  meeting_.open(records.records(), waiting_);
  // The roster is judged whole each time, so while more is coming that waits until it has doubled.
  if (pass_.over_roster && !to_fetch_.empty() && magnitude() == before &&
      bytes_of(waiting_) <= kMaxWaitingBytes)
    return;
  if (meeting_.store(waiting_) > 0) fruitless_ = 0;
  require(bytes_of(waiting_) <= kMaxWaitingBytes);
}

}  // namespace waymark
