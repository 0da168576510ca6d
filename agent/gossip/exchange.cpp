#include "gossip/exchange.hpp"

#include <algorithm>
#include <set>

namespace waymark {
namespace {

// Bounds on what a member who invents branches and records can cost.
constexpr int kMaxFruitlessAnswers = 4096;
constexpr std::size_t kMaxWaitingRecords = 16384;

RecordKey key_from(const std::string& bytes) {
  const std::optional<RecordKey> key = to_bytes<RecordKey>(bytes);
  require(key.has_value());
  return key.value_or(RecordKey());
}

void open_all(const Replica& replica, const wire::Records& records, std::vector<Record>& opened) {
  require(records.records_size() <= kBatch);
  for (const std::string& bytes : records.records()) {
    if (std::optional<Record> record = open_record(replica.pool(), bytes))
      opened.push_back(*std::move(record));
  }
}

void describe(KeyTree& tree, const Prefix& prefix, wire::Difference& difference) {
  if (tree.is_inner(prefix)) {
    for (std::size_t digit = 0; digit < kFanout; ++digit) {
      difference.add_children(tree.hash(prefix + static_cast<char>(digit)));
    }
  } else {
    for (const StoredKey& stored : tree.keys(prefix)) difference.add_keys(to_string(stored.key));
  }
}

}  // namespace

Exchange::Exchange(Replica& replica, Traffic& traffic, std::vector<Prefix> filter)
    : replica_(replica), traffic_(traffic), filter_(std::move(filter)) {
  std::ranges::reverse(filter_);
}

std::optional<wire::Message> Exchange::next() {
  if (std::ssize(to_fetch_) >= kBatch || (to_compare_.empty() && !to_fetch_.empty())) return fetch();
  if (!to_compare_.empty()) return compare();
  if (!to_push_.empty()) return push();
  if (filter_.empty()) return std::nullopt;
  to_compare_.push_back(std::move(filter_.back()));
  filter_.pop_back();
  return compare();
}

wire::Message Exchange::compare() {
  wire::Message request;
  for (asked_.clear(); !to_compare_.empty() && std::ssize(asked_) < kBatch; to_compare_.pop_back()) {
    wire::Branch& branch = *request.mutable_compare()->add_branches();
    branch.set_prefix(asked_.emplace_back(to_compare_.back()));
    branch.set_hash(replica_.tree().hash(branch.prefix()));
  }
  expected_ = wire::Message::kDifferences;
  return request;
}

wire::Message Exchange::fetch() {
  wire::Message request;
  for (wire::Fetch& fetch = *request.mutable_fetch(); !to_fetch_.empty() && fetch.keys_size() < kBatch;
       to_fetch_.pop_back()) {
    // Another member may have brought it meanwhile.
    if (!replica_.has(to_fetch_.back())) fetch.add_keys(to_string(to_fetch_.back()));
  }
  expected_ = wire::Message::kFetched;
  return request;
}

// In the order of storing, so that no record comes before one that it depends on.
wire::Message Exchange::push() {
  wire::Message request;
  for (wire::Records& push = *request.mutable_push(); !to_push_.empty() && push.records_size() < kBatch;
       to_push_.pop_back()) {
    std::ranges::pop_heap(to_push_, std::greater(), &StoredKey::row);
    if (std::optional<std::string> bytes = replica_.bytes(to_push_.back().key))
      push.add_records(*std::move(bytes));
  }
  expected_ = wire::Message::kStored;
  return request;
}

void Exchange::offer(const std::vector<StoredKey>& keys) {
  for (const StoredKey& key : keys) {
    to_push_.push_back(key);
    std::ranges::push_heap(to_push_, std::greater(), &StoredKey::row);
  }
}

void Exchange::take(const wire::Message& answer) {
  expect(answer, std::exchange(expected_, wire::Message::CONTENT_NOT_SET));
  if (answer.has_stored()) {
    traffic_.sent += std::min<std::size_t>(answer.stored().count(), kBatch);
    return;
  }
  require(++fruitless_ <= kMaxFruitlessAnswers);
  if (answer.has_fetched()) take_records(answer.fetched());
  std::size_t next_branch = 0;
  for (const wire::Difference& difference : answer.differences().differences()) {
    require(difference.branch() >= next_branch && difference.branch() < asked_.size());
    next_branch = difference.branch() + 1;
    take_difference(asked_[difference.branch()], difference);
  }
}

void Exchange::take_difference(const Prefix& prefix, const wire::Difference& difference) {
  KeyTree& tree = replica_.tree();
  if (difference.children().empty()) {
    require(static_cast<std::size_t>(difference.keys_size()) <= kLeafKeys);
    std::set<RecordKey> theirs;
    for (const std::string& key : difference.keys()) theirs.insert(key_from(key));
    std::vector<StoredKey> mine = tree.keys(prefix);
    std::erase_if(mine, [&](const StoredKey& stored) { return theirs.erase(stored.key) != 0; });
    offer(mine);
    to_fetch_.insert(to_fetch_.end(), theirs.begin(), theirs.end());
    return;
  }
  require(difference.children_size() == kFanout && is_prefix(prefix + '\0'));
  char digit = 0;
  for (const std::string& hash : difference.children()) {
    const Prefix child = prefix + digit++;
    if (hash.empty()) {
      offer(tree.keys(child));
    } else if (hash != tree.hash(child)) {
      to_compare_.push_back(child);
    }
  }
}

void Exchange::take_records(const wire::Records& records) {
  open_all(replica_, records, waiting_);
  if (const std::size_t added = replica_.add(waiting_); added > 0) {
    traffic_.received += added;
    fruitless_ = 0;
  }
  // Content whose author is not known yet comes again with the next exchange.
  std::erase_if(waiting_, [](const Record& record) { return Shelf{record.key[0]} != Shelf::roster; });
  require(waiting_.size() <= kMaxWaitingRecords);
}

wire::Message answer(Replica& replica, const wire::Message& request, Traffic& traffic) {
  wire::Message reply;
  if (request.has_compare()) {
    require(request.compare().branches_size() <= kBatch);
    wire::Differences& differences = *reply.mutable_differences();
    for (int index = 0; index < request.compare().branches_size(); ++index) {
      const wire::Branch& branch = request.compare().branches(index);
      require(is_prefix(branch.prefix()));
      if (replica.tree().hash(branch.prefix()) == branch.hash()) continue;
      wire::Difference& difference = *differences.add_differences();
      difference.set_branch(index);
      describe(replica.tree(), branch.prefix(), difference);
    }
  } else if (request.has_fetch()) {
    require(request.fetch().keys_size() <= kBatch);
    wire::Records& fetched = *reply.mutable_fetched();
    for (const std::string& key : request.fetch().keys()) {
      if (std::optional<std::string> bytes = replica.bytes(key_from(key)))
        fetched.add_records(*std::move(bytes));
    }
    traffic.sent += fetched.records_size();
  } else {
    require(request.has_push());
    std::vector<Record> records;
    open_all(replica, request.push(), records);
    const std::size_t added = replica.add(records);
    traffic.received += added;
    reply.mutable_stored()->set_count(static_cast<std::uint32_t>(added));
  }
  return reply;
}

}  // namespace waymark
