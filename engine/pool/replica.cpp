#include "pool/replica.hpp"

#include <algorithm>

namespace waymark {
namespace {

constexpr std::size_t kMaxClaims = 4096;

// Two right clocks can be either side of midnight.
bool agree(Day first, Day second) { return std::chrono::abs(first - second) <= std::chrono::days(1); }

// Whether content that was kept under the first may have another fate under the second.
bool may_change(const Member* before, const Member* after) {
  if (before == nullptr || after == nullptr) return before != after;
  ContentTerms widened = before->terms;
  widened.signers = after->terms.signers;
  return widened != after->terms || !std::ranges::includes(after->terms.signers, before->terms.signers);
}

}  // namespace

Replica::Replica(Database& db, PoolId id, const PoolKey& pool, const Self& self)
    : db_(db),
      id_(id),
      pool_(pool),
      self_(self),
      store_(db, id, pool, self),
      roster_(pool, {}, 0),
      horizon_(db.value<Day>("SELECT agreed_day FROM pools WHERE id = ?", id).value_or(Day())) {
  load_roster();
}

void Replica::load_roster() {
  held_.clear();
  db_.each<std::string_view>(
      "SELECT bytes FROM records WHERE pool = ? AND key < ?",
      [&](std::string_view bytes) {
        if (std::optional<Record> record = reread_record(pool_, bytes)) {
          std::string().swap(record->bytes);
          const RecordKey key = record->key;
          held_.emplace(key, *std::move(record));
        }
      },
      id_, first_key(Shelf::retractions));
  roster_ = judge({});
  has_undelivered_ = !undelivered(1).records.empty();
}

Added Replica::add(std::vector<Record>& records) {
  Added added;
  if (records.empty()) return added;
  Records fresh;
  std::erase_if(records, [&](Record& record) {
    if (shelf_of(record.key) != Shelf::roster) return false;
    if (const RecordKey key = record.key; !held_.contains(key)) fresh.emplace(key, std::move(record));
    return true;
  });
  const bool for_roster = !fresh.empty();
  try {
    store_.transaction([&] {
      if (for_roster) add_to_roster(fresh, added);
      add_content(records, added);
    });
  } catch (...) {
    if (for_roster) load_roster();
    throw;
  }
  records.clear();
  for (auto& [key, record] : fresh) records.push_back(std::move(record));
  version_ += added.records;
  has_undelivered_ = !undelivered(1).records.empty();
  return added;
}

Roster Replica::judge(const Records& fresh) const {
  std::vector<const Record*> all;
  all.reserve(held_.size() + fresh.size());
  for (const Records* records : {&held_, &fresh}) {
    for (const auto& [key, record] : *records) all.push_back(&record);
  }
  std::ranges::inplace_merge(all, all.begin() + std::ssize(held_), {}, &Record::key);
  return {pool_, all, roster_.version() + 1};
}

// Here alone the first to come is kept: if older deeds gave way, a member could undo the admission of others.
// An honest agent stays below these limits, and a removal makes replicas agree again on one who did not.
Roster Replica::judge_within_quotas(Records& fresh, Added& added) const {
  for (;;) {
    Roster roster = judge(fresh);
    const std::size_t before = fresh.size();
    for (const Member& member : roster.members()) {
      for (const auto& [deeds, most] :
           {std::pair(&member.deeds, kMaxDeeds), {&member.admissions, kMaxAdmissions}}) {
        std::size_t count = deeds->size();
        for (auto deed = deeds->rbegin(); count > most && deed != deeds->rend(); ++deed) {
          const std::size_t refused = fresh.erase(*deed);
          count -= refused;
          added.over_quota[member.key] += refused;
        }
      }
    }
    std::size_t members = roster.members().size();
    for (auto last = roster.members().rbegin(); members > kMaxMembers && last != roster.members().rend();
         ++last)
      members -= fresh.erase(last->admission);
    if (fresh.size() == before) return roster;
  }
}

void Replica::add_to_roster(Records& fresh, Added& added) {
  Roster next = judge_within_quotas(fresh, added);
  if (std::ranges::none_of(fresh, [&](const auto& entry) { return next.stands(entry.first); })) return;
  const Roster before = std::exchange(roster_, std::move(next));
  std::erase_if(held_, [&](const auto& entry) {
    if (roster_.stands(entry.first)) return false;
    store_.erase(entry.first);
    // Replacing a record costs as much as judging the roster, and takes no room.
    if (std::holds_alternative<Card>(entry.second.content)) ++added.over_quota[entry.second.by.member];
    return true;
  });
  for (auto entry = fresh.begin(); entry != fresh.end();) {
    if (!roster_.stands(entry->first)) {
      ++entry;
      continue;
    }
    store_.insert(entry->second, horizon_);
    ++added.records;
    std::string().swap(entry->second.bytes);
    held_.insert(fresh.extract(entry++));
  }
  review_content(before);
}

Replica::Keeping Replica::keeping(const Record& record) const {
  const Validity validity = roster_.validity(record);
  if (record.by.member != self_.member) {
    if (has_ended() || validity == Validity::is_void) return Keeping::erased;
  } else if (const Member* me = roster_.member(self_.member)) {
    // No retraction would reach a device that has been unlinked, so it keeps only what it signed itself.
    const bool unlinked = has_ended() && me->membership == Membership::member;
    if ((validity == Validity::is_void && me->terms.withdrawn) || (unlinked && record.device != self_.device))
      return Keeping::erased;
  }
  // One's own records outlast a removal, which a senior may turn out to have forestalled.
  return validity == Validity::stands ? Keeping::given : Keeping::withheld;
}

void Replica::review_content(const Roster& before) {
  const bool ending = has_ended() && !before.has_ended(self_.device);
  std::set<AuthorId> authors;
  const auto review = [&](const PublicKey& member) {
    if (const std::optional<AuthorId> author = store_.author_of_content(member)) authors.insert(*author);
  };
  for (const Member& member : before.members()) {
    if (ending || may_change(&member, roster_.member(member.key))) review(member.key);
  }
  // One's own void records are kept, so they can also come to stand.
  if (may_change(roster_.member(self_.member), before.member(self_.member))) review(self_.member);
  if (authors.empty()) return;

  std::vector<std::pair<RecordKey, Keeping>> changes;
  db_.each<RecordKey, AuthorId, bool, std::string_view>(
      "SELECT key, author, withheld, bytes FROM records WHERE +pool = ? AND key >= ?",
      [&](const RecordKey& key, AuthorId author, bool withheld, std::string_view bytes) {
        const auto record = authors.contains(author) ? reread_record(pool_, bytes) : std::nullopt;
        if (!record) return;
        const Keeping fate = keeping(*record);
        if (fate != (withheld ? Keeping::withheld : Keeping::given)) changes.emplace_back(key, fate);
      },
      id_, first_key(Shelf::retractions));
  for (const auto& [key, fate] : changes)
    fate == Keeping::erased ? store_.erase(key) : store_.set_withheld(key, fate == Keeping::withheld);
}

void Replica::add_content(const std::vector<Record>& records, Added& added) {
  std::set<std::pair<PublicKey, Shelf>> grown;
  std::vector<RecordKey> stored;
  for (const Record& record : records) {
    const Shelf shelf = shelf_of(record.key);
    if (roster_.validity(record) != Validity::stands || keeping(record) != Keeping::given) continue;
    if (shelf == Shelf::content && (record.by.expires < horizon_ || store_.is_retracted(record))) continue;
    if (!store_.insert(record, horizon_)) continue;
    stored.push_back(record.key);
    grown.emplace(record.by.member, shelf);
    const auto* retraction = std::get_if<Retraction>(&record.content);
    if (retraction == nullptr || shelf_of(retraction->record) != Shelf::content) continue;
    if (const std::optional<Record> named = store_.read(retraction->record);
        named && named->by.member == record.by.member)
      store_.erase(named->key);
  }
  added.records += stored.size();
  for (const auto& [member, shelf] : grown) {
    const std::vector<RecordKey> erased = store_.trim(member, shelf, quota_);
    if (erased.empty()) continue;
    added.over_quota[member] += erased.size();
    added.records -= std::ranges::count_if(
        stored, [&](const RecordKey& key) { return std::ranges::binary_search(erased, key); });
  }
}

void Replica::compare_clocks(Day mine, Day theirs) {
  const Day agreed = std::min(mine, theirs);
  // It goes back only when two wrong clocks have been set right. What they erased then returns from the
  // others.
  if (!agree(mine, theirs) || (agreed <= horizon_ && agree(agreed, horizon_))) return;
  store_.transaction([&] {
    db_.run("UPDATE pools SET agreed_day = ? WHERE id = ?", agreed, id_);
    for (const auto& [key] :
         db_.rows<RecordKey>("SELECT key FROM records WHERE pool = ? AND key >= ? AND key < ?", id_,
                             first_key(Shelf::content), first_key(Shelf::content, agreed)))
      store_.erase(key);
  });
  horizon_ = agreed;
}

bool Replica::claim(const RecordKey& key) {
  if (claimed_.size() == kMaxClaims) claimed_.clear();
  return claimed_.insert(key).second;
}

Undelivered Replica::undelivered(std::size_t limit) const {
  Undelivered found;
  if (!has_ended()) return found;
  db_.each<std::int64_t, std::string>(
      "SELECT records.id, bytes FROM pools JOIN authors ON authors.pool = pools.id AND member = ?2 "
      "JOIN records ON records.pool = pools.id AND author = authors.id "
      "WHERE pools.id = ?1 AND records.key < ?3 AND records.id > delivered ORDER BY +records.id LIMIT ?4",
      [&](std::int64_t row, std::string bytes) {
        found.last_row = row;
        found.records.push_back(std::move(bytes));
      },
      id_, self_.member, first_key(Shelf::content), limit);
  return found;
}

void Replica::set_delivered(std::int64_t row) {
  db_.run("UPDATE pools SET delivered = max(delivered, ?) WHERE id = ?", row, id_);
  has_undelivered_ = !undelivered(1).records.empty();
}

}  // namespace waymark
