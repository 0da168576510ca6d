#include "gossip/answer.hpp"

#include "gossip/farewell.hpp"

namespace waymark {
namespace {

void compare(KeyTree& tree, const wire::Compare& request, wire::Differences& differences) {
  require(request.branches_size() <= kBatch);
  for (int index = 0; index < request.branches_size(); ++index) {
    const Prefix& prefix = request.branches(index).prefix();
    require(is_prefix(prefix));
    if (tree.hash(prefix) == request.branches(index).hash()) continue;
    wire::Difference& difference = *differences.add_differences();
    difference.set_branch(index);
    if (tree.is_inner(prefix)) {
      for (std::size_t digit = 0; digit < kFanout; ++digit)
        difference.add_children(tree.hash(prefix + static_cast<char>(digit)));
    } else {
      for (const StoredKey& stored : tree.keys(prefix)) difference.add_keys(to_string(stored.key));
    }
  }
}

}  // namespace

wire::Message answer(Meeting& meeting, const wire::Message& request) {
  Replica& replica = meeting.replica;
  if (request.has_farewell()) return farewell(meeting, take_farewell(meeting, request.farewell()));
  if (replica.has_ended() || meeting.peer_has_ended()) return farewell(meeting, 0);
  wire::Message reply;
  if (request.has_hello()) {
    meeting.take_hello(request.hello());
    meeting.write_hello(*reply.mutable_greeting());
    reply.mutable_greeting()->set_hash(replica.tree().hash(""));
  } else if (request.has_compare()) {
    compare(replica.tree(), request.compare(), *reply.mutable_differences());
  } else if (request.has_fetch()) {
    require(request.fetch().keys_size() <= kBatch);
    wire::Records& fetched = *reply.mutable_fetched();
    for (const std::string& key : request.fetch().keys()) {
      if (std::optional<std::string> bytes = replica.bytes(read_key(key)))
        fetched.add_records(*std::move(bytes));
    }
    meeting.traffic.sent += fetched.records_size();
  } else {
    require(request.has_push());
    std::vector<Record> records;
    meeting.open(request.push().records(), records);
    reply.mutable_stored()->set_count(static_cast<std::uint32_t>(meeting.store(records)));
  }
  return reply;
}

}  // namespace waymark
