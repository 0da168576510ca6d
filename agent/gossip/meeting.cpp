#include "gossip/meeting.hpp"

namespace waymark {

void Meeting::open(const RecordBytes& records, std::vector<Record>& opened) {
  require(records.size() <= kBatch);
  for (const std::string& bytes : records) {
    std::optional<Record> record = open_record(replica.pool(), bytes);
    record ? opened.push_back(*std::move(record)) : static_cast<void>(++wasted);
  }
}

std::size_t Meeting::store(std::vector<Record>& records) {
  Added added = replica.add(records);
  // A member who only relays another's flood is not to blame.
  if (const MemberDevice* device = replica.roster().device(peer))
    wasted += added.over_quota[replica.roster().owner(*device).key];
  // Each time, the whole roster is judged for nothing.
  if (added.records == 0 && !records.empty()) ++wasted;
  traffic.received += added.records;
  return added.records;
}

void Meeting::write_hello(wire::Hello& hello) const {
  hello.set_today(day_number(today));
  hello.set_horizon(day_number(replica.horizon()));
}

void Meeting::take_hello(const wire::Hello& hello) {
  require(std::max(hello.today(), hello.horizon()) <= day_number(kNever));
  clock = day_from_number(hello.today()) - today;
  if (!peer_has_ended()) replica.compare_clocks(today, day_from_number(hello.today()));
}

}  // namespace waymark
