#include "pool/replica.hpp"

#include "text/query.hpp"

namespace waymark {

Replica::Replica(Database& db, PoolId id, const PoolKey& pool, const PublicKey& self)
    : db_(db), id_(id), pool_(pool), self_(self), roster_(pool), tree_(db, id) {
  load_roster();
}

void Replica::load_roster() {
  roster_ = Roster(pool_);
  db_.each<std::string_view>(
      "SELECT bytes FROM records WHERE pool = ? AND key < x'01' ORDER BY +id",
      [&](std::string_view bytes) {
        if (const std::optional<Record> record = reread_record(pool_, bytes)) roster_.apply(*record);
      },
      id_);
}

std::size_t Replica::add(std::vector<Record>& records) {
  if (records.empty()) return 0;
  std::size_t added = 0;
  const std::size_t retracted_before = retracted_.marks.size();
  try {
    db_.transaction([&] {
      std::map<PublicKey, Author> authors;
      std::uint64_t roster_before = 0;
      do {
        roster_before = roster_.version();
        std::erase_if(records, [&](const Record& record) {
          if (!roster_.accepts(record)) return false;
          if (store(record, authors)) ++added;
          return true;
        });
      } while (roster_.version() != roster_before);
      for (const auto& [member, author] : authors) {
        db_.run("UPDATE authors SET marks = marks + ? WHERE id = ?", author.marks, author.id);
      }
    });
  } catch (...) {
    retracted_.marks.resize(retracted_before);
    load_roster();
    throw;
  }
  version_ += added;
  return added;
}

bool Replica::store(const Record& record, std::map<PublicKey, Author>& authors) {
  if (record.retractable && db_.count("SELECT 1 FROM retractions WHERE pool = ? AND key = ? AND member = ?",
                                      id_, record.key, record.by.member) != 0) {
    return false;
  }
  if (db_.run("INSERT OR IGNORE INTO records (pool, key, bytes) VALUES (?, ?, ?)", id_, record.key,
              Blob{record.bytes}) == 0) {
    return false;
  }
  const std::int64_t row = db_.last_inserted();
  tree_.touch(record.key);
  roster_.apply(record);
  if (const auto* retraction = std::get_if<Retraction>(&record.content))
    retract(retraction->record, record.by.member, authors);
  const auto* mark = std::get_if<Mark>(&record.content);
  if (mark == nullptr) return true;

  Author& author = tally(record.by.member, authors);
  ++author.marks;
  if (record.by.member == self_) {
    db_.run("INSERT INTO shared_marks (id) VALUES (?)", row);
  } else {
    db_.run(
        "INSERT INTO pool_marks (id, author, page, terms, weight, day, expires, query) VALUES (?, ?, ?, ?, "
        "?, ?, ?, ?)",
        row, author.id, page_key(mark->url), Blob{pack_terms(query_terms(mark->query))}, mark->weight,
        record.by.day, record.by.expires, mark->query);
  }
  return true;
}

void Replica::retract(const RecordKey& key, const PublicKey& member, std::map<PublicKey, Author>& authors) {
  db_.run("INSERT OR IGNORE INTO retractions (pool, key, member) VALUES (?, ?, ?)", id_, key, member);
  const std::optional<Record> named = reread_record(pool_, bytes(key).value_or(""));
  if (!named || !named->retractable || named->by.member != member) return;
  const std::int64_t row = db_.count("DELETE FROM records WHERE pool = ? AND key = ? RETURNING id", id_, key);
  tree_.drop(key);
  ++retracted_.records;
  if (const auto* mark = std::get_if<Mark>(&named->content)) {
    Author& author = tally(member, authors);
    --author.marks;
    if (member != self_) retracted_.marks.push_back({row, page_key(mark->url), author.id});
  }
}

// The member's entry in `authors`, which counts the marks gained in this transaction.
Author& Replica::tally(const PublicKey& member, std::map<PublicKey, Author>& authors) {
  const auto [entry, fresh] = authors.try_emplace(member);
  if (fresh) {
    const auto known =
        db_.value<AuthorId>("SELECT id FROM authors WHERE pool = ? AND member = ?", id_, member);
    if (!known) db_.run("INSERT INTO authors (pool, member, marks) VALUES (?, ?, 0)", id_, member);
    entry->second.id = known.value_or(static_cast<AuthorId>(db_.last_inserted()));
  }
  return entry->second;
}

bool Replica::has(const RecordKey& key) const {
  return db_.count("SELECT 1 FROM records WHERE pool = ? AND key = ?", id_, key) != 0;
}

std::optional<std::string> Replica::bytes(const RecordKey& key) const {
  return db_.value<std::string>("SELECT bytes FROM records WHERE pool = ? AND key = ?", id_, key);
}

std::map<PublicKey, Author> Replica::authors() const {
  std::map<PublicKey, Author> authors;
  db_.each<PublicKey, AuthorId, std::int64_t>(
      "SELECT member, id, marks FROM authors WHERE pool = ?",
      [&](const PublicKey& member, AuthorId id, std::int64_t marks) { authors[member] = {id, marks}; }, id_);
  return authors;
}

}  // namespace waymark
