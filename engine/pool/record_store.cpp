#include "pool/record_store.hpp"

#include "text/query.hpp"

namespace waymark {

void RecordStore::transaction(const std::function<void()>& work) {
  const std::size_t marks_before = retracted_.marks.size();
  authors_.clear();
  tallies_.clear();
  try {
    db_.transaction([&] {
      work();
      write_tallies();
    });
  } catch (...) {
    retracted_.marks.resize(marks_before);
    throw;
  }
}

bool RecordStore::insert(const Record& record, Day today) {
  const AuthorId by = author(record.by.member);
  // Only a record that stands is inserted, and if that is held, it is not withheld.
  if (db_.run("INSERT OR IGNORE INTO records (pool, key, author, withheld, bytes) VALUES (?, ?, ?, 0, ?)",
              id_, record.key, by, Blob{record.bytes}) == 0) {
    return false;
  }
  const std::int64_t row = db_.last_inserted();
  tree_.touch(record.key);
  count(by, shelf_of(record.key), std::ssize(record.bytes));
  file_retraction(record);
  const auto* mark = std::get_if<Mark>(&record.content);
  if (mark == nullptr) return true;
  ++tallies_[by].marks;
  const bool own = record.by.member == self_.member;
  // One's own evidence already has what this device signed.
  const bool here = own && record.device == self_.device;
  const PageKey page = page_key(mark->url);
  const Day seen = today == Day() ? record.by.day : today;  // No two clocks have been compared yet.
  if (own) {
    db_.run("INSERT INTO shared_marks (id, here, page, seen) VALUES (?, ?, ?, ?)", row, here, page, seen);
  }
  if (here) return true;
  db_.run(
      "INSERT INTO pool_marks (id, author, page, terms, weight, day, expires, seen, site, query) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      row, by, page, Blob{pack_terms(query_terms(mark->query))}, mark->weight, record.by.day,
      record.by.expires, seen, mark->url.host, mark->query);
  return true;
}

void RecordStore::erase(const RecordKey& key) {
  const auto found = db_.row<std::int64_t, AuthorId, std::int64_t, std::optional<PageKey>, bool>(
      "SELECT id, records.author, length(bytes), pool_marks.page, shared_marks.id IS NOT NULL FROM records "
      "LEFT JOIN pool_marks USING (id) LEFT JOIN shared_marks USING (id) WHERE pool = ? AND key = ?",
      id_, key);
  if (!found) return;
  const auto& [row, by, bytes, page, own_mark] = *found;
  if (const std::optional<Record> record = shelf_of(key) == Shelf::retractions ? read(key) : std::nullopt) {
    if (const auto* retraction = std::get_if<Retraction>(&record->content)) {
      db_.run("DELETE FROM retractions WHERE pool = ? AND key = ? AND member = ?", id_, retraction->record,
              record->by.member);
      tallies_[by].lost_retraction = true;
    }
  }
  db_.run("DELETE FROM records WHERE id = ?", row);
  tree_.drop(key);
  count(by, shelf_of(key), -bytes);
  if (shelf_of(key) != Shelf::roster) ++retracted_.records;
  if (page || own_mark) --tallies_[by].marks;
  if (page) retracted_.marks.push_back({row, *page, by});
}

void RecordStore::set_withheld(const RecordKey& key, bool withheld) {
  db_.run("UPDATE records SET withheld = ? WHERE pool = ? AND key = ?", withheld, id_, key);
  tree_.drop(key);
}

std::vector<RecordKey> RecordStore::trim(const PublicKey& member, Shelf shelf, std::int64_t bytes) {
  const AuthorId by = author(member);
  write_tallies();
  std::int64_t excess = db_.count("SELECT iif(?, content_bytes, retraction_bytes) FROM authors WHERE id = ?",
                                  shelf == Shelf::content, by) -
                        bytes;
  std::vector<RecordKey> erased;
  for (RecordKey from = first_key(shelf); excess > 0;) {
    const auto lowest = db_.row<RecordKey, std::int64_t>(
        "SELECT key, length(bytes) FROM records WHERE pool = ? AND key >= ? AND author = ? ORDER BY key "
        "LIMIT 1",
        id_, from, by);
    if (!lowest) break;
    from = erased.emplace_back(std::get<0>(*lowest));
    excess -= std::get<1>(*lowest);
    erase(from);
  }
  return erased;
}

AuthorId RecordStore::author(const PublicKey& member) {
  const auto [entry, fresh] = authors_.try_emplace(member);
  if (fresh) {
    const auto known =
        db_.value<AuthorId>("SELECT id FROM authors WHERE pool = ? AND member = ?", id_, member);
    if (!known) db_.run("INSERT INTO authors (pool, member) VALUES (?, ?)", id_, member);
    entry->second = known.value_or(static_cast<AuthorId>(db_.last_inserted()));
  }
  return entry->second;
}

std::optional<AuthorId> RecordStore::author_of_content(const PublicKey& member) const {
  return db_.value<AuthorId>(
      "SELECT id FROM authors WHERE pool = ? AND member = ? AND content_bytes + retraction_bytes > 0", id_,
      member);
}

void RecordStore::count(AuthorId author, Shelf shelf, std::int64_t bytes) {
  if (shelf == Shelf::content) tallies_[author].content_bytes += bytes;
  if (shelf == Shelf::retractions) tallies_[author].retraction_bytes += bytes;
}

void RecordStore::file_retraction(const Record& record) {
  if (const auto* retraction = std::get_if<Retraction>(&record.content)) {
    db_.run("INSERT OR IGNORE INTO retractions (pool, key, member) VALUES (?, ?, ?)", id_, retraction->record,
            record.by.member);
  }
}

void RecordStore::write_tallies() {
  for (const auto& [author, tally] : std::exchange(tallies_, {})) {
    db_.run(
        "UPDATE authors SET marks = marks + ?, content_bytes = content_bytes + ?, "
        "retraction_bytes = retraction_bytes + ? WHERE id = ?",
        tally.marks, tally.content_bytes, tally.retraction_bytes, author);
    if (!tally.lost_retraction) continue;
    // Another of theirs may name the same record.
    db_.each<std::string_view>(
        "SELECT bytes FROM records WHERE pool = ? AND key >= ? AND key < ? AND author = ?",
        [&](std::string_view bytes) { file_retraction(reread_record(pool_, bytes).value_or(Record())); }, id_,
        first_key(Shelf::retractions), first_key(Shelf::content), author);
  }
}

std::map<PublicKey, Author> RecordStore::authors() const {
  std::map<PublicKey, Author> authors;
  db_.each<PublicKey, AuthorId, std::int64_t>(
      "SELECT member, id, marks FROM authors WHERE pool = ?",
      [&](const PublicKey& member, AuthorId id, std::int64_t marks) { authors[member] = {id, marks}; }, id_);
  return authors;
}

bool RecordStore::has(const RecordKey& key) const {
  return db_.count("SELECT 1 FROM records WHERE pool = ? AND key = ?", id_, key) != 0;
}

std::optional<Record> RecordStore::read(const RecordKey& key) const {
  const auto bytes = db_.value<std::string>("SELECT bytes FROM records WHERE pool = ? AND key = ?", id_, key);
  return bytes ? reread_record(pool_, *bytes) : std::nullopt;
}

std::optional<std::string> RecordStore::bytes_to_give(const RecordKey& key) const {
  return db_.value<std::string>("SELECT bytes FROM records WHERE pool = ? AND key = ? AND withheld = 0", id_,
                                key);
}

bool RecordStore::is_retracted(const Record& record) const {
  return db_.count("SELECT 1 FROM retractions WHERE pool = ? AND key = ? AND member = ?", id_, record.key,
                   record.by.member) != 0;
}

}  // namespace waymark
