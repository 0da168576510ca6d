#include "gossip/farewell.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxWordBytes = 400;  // Room for a retraction or a departure, and for nothing else.

bool overrules(const Roster& roster, const Record& record) {
  const Member* author = roster.member(record.by.member);
  return author != nullptr && author->admin &&
         (std::holds_alternative<Dismissal>(record.content) ||
          std::holds_alternative<Removal>(record.content));
}

bool is_parting_word(const Replica& replica, const MemberDevice& device, const Record& record) {
  const Member& member = replica.roster().owner(device);
  if (record.by.member != member.key || record.bytes.size() > kMaxWordBytes) return false;
  const auto* retraction = std::get_if<Retraction>(&record.content);
  if (retraction == nullptr) return std::holds_alternative<Departure>(record.content);
  if (member.terms.erased || member.terms.withdrawn) return false;
  // A disowned device may be in a thief's hands, so it has no say over what the member's others signed.
  const std::optional<Record> named = device.disowned ? replica.read(retraction->record) : std::nullopt;
  return !named || named->device == device.key;
}

}  // namespace

wire::Message farewell(const Meeting& meeting, std::uint64_t receipt) {
  const Replica& replica = meeting.replica;
  wire::Message message;
  wire::Farewell& out = *message.mutable_farewell();
  out.set_receipt(receipt);
  for (const PublicKey& key : {meeting.peer, replica.self().device}) {
    const MemberDevice* device = replica.roster().device(key);
    if (device == nullptr) continue;
    for (const RecordKey& proof : device->ended_by) {
      if (out.proof_size() < kBatch) out.add_proof(replica.bytes(proof).value_or(""));
    }
  }
  if (meeting.peer_has_ended()) return message;
  Undelivered undelivered = replica.undelivered(kBatch);
  for (std::string& bytes : undelivered.records) out.add_records(std::move(bytes));
  out.set_number(undelivered.last_row);
  return message;
}

std::vector<StoredKey> words_to_repeat(Replica& replica) {
  if (!replica.has_ended() || replica.has_undelivered()) return {};
  std::vector<StoredKey> words = replica.tree().keys(shelf_prefix(Shelf::retractions));
  // Its departure, if it has signed one, is among these.
  for (const RecordKey& proof : replica.roster().device(replica.self().device)->ended_by)
    words.push_back({proof});
  return words;
}

wire::Message appeal(const Meeting& meeting) {
  const Replica& replica = meeting.replica;
  wire::Message message;
  wire::Farewell& out = *message.mutable_farewell();
  for (const Member& member : replica.roster().members()) {
    for (const RecordKey& deed : member.admin ? std::span(member.deeds) : std::span<const RecordKey>()) {
      const std::optional<Record> record = replica.read(deed);
      if (record && overrules(replica.roster(), *record) && out.records_size() < kBatch)
        out.add_records(record->bytes);
    }
  }
  return message;
}

std::uint64_t take_farewell(Meeting& meeting, const wire::Farewell& farewell) {
  Replica& replica = meeting.replica;
  std::vector<Record> records;
  meeting.open(farewell.records(), records);
  if (meeting.peer_has_ended()) {
    const MemberDevice& device = *replica.roster().device(meeting.peer);
    std::erase_if(records, [&](const Record& record) {
      return !is_parting_word(replica, device, record) && !overrules(replica.roster(), record);
    });
  } else {
    meeting.open(farewell.proof(), records);
    if (farewell.receipt() != 0) {
      const auto sent = static_cast<std::uint64_t>(replica.undelivered(kBatch).last_row);
      replica.set_delivered(static_cast<std::int64_t>(std::min(farewell.receipt(), sent)));
    }
  }
  meeting.store(records);
  return replica.has_ended() ? 0 : farewell.number();
}

}  // namespace waymark
