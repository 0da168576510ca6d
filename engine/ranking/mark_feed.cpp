#include "ranking/mark_feed.hpp"

namespace waymark {
namespace {

// Marks enter the index this many at a time, so that a re-ranking never waits long.
constexpr std::int64_t kMarksPerTurn = 1024;

constexpr Sql kOwnMarks =
    "SELECT own_marks.id, 0, page, terms, weight, time / 86400000, 65535, signpost, 0, '' FROM own_marks "
    "JOIN searches ON searches.id = search WHERE own_marks.id > ? ORDER BY own_marks.id LIMIT ?";
constexpr Sql kPoolMarks =
    "SELECT id, author, page, terms, weight, day, expires, 0, seen, site FROM pool_marks WHERE id > ? "
    "ORDER BY id LIMIT ?";

}  // namespace

struct MarkFeed::NewMark {
  PageKey page{};
  Terms terms;
  IndexedMark mark;
};

// Goes through the rows after `last_row`, and hands those that `wanted` accepts to `take`, a turn at a time.
template <class Wanted, class Take>
void MarkFeed::read(Sql sql, std::int64_t& last_row, Wanted wanted, Take take) {
  for (std::int64_t rows = kMarksPerTurn; rows == kMarksPerTurn;) {
    std::vector<NewMark> marks;
    std::int64_t last_read = last_row;
    rows = 0;
    std::unique_lock turn(reader_.turn);
    reader_.db.each<std::uint32_t, AuthorId, PageKey, std::string_view, std::int8_t, std::uint16_t,
                    std::uint16_t, bool, std::uint16_t, std::string_view>(
        sql,
        [&](std::uint32_t row, AuthorId author, PageKey page, std::string_view terms, std::int8_t weight,
            std::uint16_t day, std::uint16_t expires, bool signpost, std::uint16_t seen,
            std::string_view site) {
          ++rows;
          last_read = row;
          if (wanted(row, author, site))
            marks.push_back(
                {page, unpack_terms(terms), {row, author, {}, day, expires, weight, signpost, seen}});
        },
        last_row, kMarksPerTurn);
    turn.unlock();
    take(marks);
    last_row = last_read;
  }
}

void MarkFeed::add(const std::vector<NewMark>& marks) {
  if (marks.empty()) return;
  for (const NewMark& fresh : marks) assessor_.release(index_, fresh.page);
  const std::scoped_lock lock(guard_);
  for (const NewMark& fresh : marks) index_.add(fresh.page, fresh.terms, fresh.mark);
}

bool MarkFeed::follow_published() {
  std::unique_lock turn(reader_.turn);
  const auto rows = reader_.db.rows<std::uint32_t, PageKey, std::uint16_t>(
      "SELECT id, page, seen FROM shared_marks WHERE id > ? ORDER BY id", last_published_row_);
  turn.unlock();
  for (const auto& [row, page, seen] : rows) {
    assessor_.publish(index_, page, moment(seen, row));
    last_published_row_ = row;
  }
  return !rows.empty();
}

bool MarkFeed::catch_up(std::span<const WithdrawnMark> withdrawn) {
  const std::int64_t own_row_before = last_own_row_;
  const std::int64_t pool_row_before = last_pool_row_;
  const auto heard = [&](std::int64_t /*row*/, AuthorId author, std::string_view site) {
    return !mutes_.cover(author, site);
  };
  const auto take = [&](const std::vector<NewMark>& marks) { add(marks); };
  read(kOwnMarks, last_own_row_, heard, take);
  // After their replacements are in, so that a page whose mark only changed is never without one.
  std::vector<RetractedMark> gone;
  for (const WithdrawnMark& mark : withdrawn) gone.push_back({mark.row, mark.page, AuthorId::self});
  drop(std::move(gone));
  read(kPoolMarks, last_pool_row_, heard, take);
  return follow_published() || last_pool_row_ != pool_row_before || last_own_row_ != own_row_before ||
         !withdrawn.empty();
}

void MarkFeed::drop(std::vector<RetractedMark> marks) {
  for (const RetractedMark& mark : marks) assessor_.release(index_, mark.page);
  // The index finds the latest marks soonest.
  std::ranges::sort(marks, {}, &RetractedMark::row);
  while (!marks.empty()) {
    const std::scoped_lock lock(guard_);
    for (int count = 0; count < kMarksPerTurn && !marks.empty(); ++count, marks.pop_back())
      index_.remove(marks.back().page, marks.back().author, marks.back().row);
  }
}

void MarkFeed::mute(Mutes mutes) {
  const Mutes before = std::exchange(mutes_, std::move(mutes));
  if (before == mutes_ || last_pool_row_ == 0) return;
  const auto each_heard_only_by = [&](const Mutes& hearing, const Mutes& deaf, const auto& take) {
    std::int64_t last_row = 0;
    read(
        kPoolMarks, last_row,
        [&](std::int64_t row, AuthorId author, std::string_view site) {
          return row <= last_pool_row_ && deaf.cover(author, site) && !hearing.cover(author, site);
        },
        take);
  };
  std::vector<RetractedMark> gone;
  each_heard_only_by(before, mutes_, [&](const std::vector<NewMark>& marks) {
    for (const NewMark& muted : marks) gone.push_back({muted.mark.row, muted.page, muted.mark.author});
  });
  drop(std::move(gone));
  each_heard_only_by(mutes_, before, [&](const std::vector<NewMark>& marks) { add(marks); });
}

}  // namespace waymark
