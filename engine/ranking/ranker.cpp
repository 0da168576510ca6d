#include "ranking/ranker.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "ranking/reasons.hpp"
#include "trust/standing.hpp"

namespace waymark {
namespace {

constexpr double kOwnWeight = 1;
constexpr const char* kOwnName = "you";

// Marks enter the index this many at a time, so that `rank` never waits long.
constexpr std::int64_t kMarksPerTurn = 1024;

constexpr Sql kOwnMarks =
    "SELECT own_marks.id, 0, page, terms, weight, time / 86400000, 65535, signpost, '' FROM own_marks "
    "JOIN searches ON searches.id = search WHERE own_marks.id > ? ORDER BY own_marks.id LIMIT ?";
constexpr Sql kPoolMarks =
    "SELECT id, author, page, terms, weight, day, expires, 0, site FROM pool_marks WHERE id > ? ORDER BY id "
    "LIMIT ?";

struct NewMark {
  PageKey page{};
  Terms terms;
  IndexedMark mark;
};

// Goes through the rows after `last_row`, and hands those that `wanted` accepts to `take`, a turn at a time.
template <class Wanted, class Take>
void read_marks(Database& db, std::mutex& db_turn, Sql sql, std::int64_t& last_row, Wanted wanted,
                Take take) {
  for (std::int64_t rows = kMarksPerTurn; rows == kMarksPerTurn;) {
    std::vector<NewMark> marks;
    std::int64_t last_read = last_row;
    rows = 0;
    std::unique_lock turn(db_turn);
    db.each<std::uint32_t, AuthorId, PageKey, std::string_view, std::int8_t, std::uint16_t, std::uint16_t,
            bool, std::string_view>(
        sql,
        [&](std::uint32_t row, AuthorId author, PageKey page, std::string_view terms, std::int8_t weight,
            std::uint16_t day, std::uint16_t expires, bool signpost, std::string_view site) {
          ++rows;
          last_read = row;
          if (wanted(row, author, site))
            marks.push_back({page, unpack_terms(terms), {row, author, {}, day, expires, weight, signpost}});
        },
        last_row, kMarksPerTurn);
    turn.unlock();
    take(marks);
    last_row = last_read;
  }
}

}  // namespace

Ranker::Ranker(Database& reader)
    : reader_(reader),
      index_(std::make_unique<MarkIndex>()),
      weights_{kOwnWeight},
      names_(std::make_shared<std::vector<std::string>>(1, kOwnName)) {}

Ranker::~Ranker() = default;

std::vector<Result> Ranker::rank(std::string_view query, std::vector<Result> given, Instant now) const {
  absl::flat_hash_set<std::string> seen;
  std::erase_if(given, [&](const Result& result) { return !seen.insert(result.url).second; });
  RerankRequest request{.terms = query_terms(query), .today = day_of(now)};
  // A page that the engine left out may be just what an operator was meant to exclude.
  request.may_add = !query_style(query).operators;
  for (const Result& result : given) {
    const std::optional<Url> url = parse_url(result.url);
    request.pages.push_back(url ? std::optional(page_key(*url)) : std::nullopt);
  }

  std::shared_lock lock(guard_);
  const std::vector<RankedPage> ranked = rerank(*index_, weights_, request);
  const auto names = names_;
  lock.unlock();

  std::vector<Result> results;
  results.reserve(ranked.size());
  const std::scoped_lock turn(reader_turn_);
  reader_.snapshot([&] {
    for (const RankedPage& page : ranked) {
      Result result = page.given ? std::move(given[*page.given]) : Result{.added = true};
      result.score = page.score;
      explain(reader_, page, *names, result);
      const std::optional<Url> added = result.added ? parse_url(result.url) : std::nullopt;
      if (!result.added || (added && !is_blocked(sites_, added->host))) results.push_back(std::move(result));
    }
  });
  return results;
}

bool Ranker::catch_up(std::span<const WithdrawnMark> withdrawn) {
  const std::int64_t pool_row_before = last_pool_row_;
  absl::flat_hash_set<PageKey> own_changed;
  std::vector<RetractedMark> gone;
  for (const WithdrawnMark& mark : withdrawn) {
    gone.push_back({mark.row, mark.page, AuthorId::self});
    own_changed.insert(mark.page);
  }
  const auto heard = [&](std::int64_t /*row*/, AuthorId author, std::string_view site) {
    return !mutes_.cover(author, site);
  };
  const auto take = [&](const std::vector<NewMark>& marks) {
    const std::scoped_lock lock(guard_);
    for (const NewMark& fresh : marks) {
      index_->add(fresh.page, fresh.terms, fresh.mark);
      if (fresh.mark.author == AuthorId::self) own_changed.insert(fresh.page);
    }
  };
  read_marks(reader_, reader_turn_, kOwnMarks, last_own_row_, heard, take);
  // After their replacements are in, so that a page whose mark only changed is never without one.
  drop(std::move(gone));
  read_marks(reader_, reader_turn_, kPoolMarks, last_pool_row_, heard, take);
  return last_pool_row_ != pool_row_before || std::ranges::any_of(own_changed, [&](PageKey page) {
           return std::ranges::any_of(index_->marks_on(page),
                                      [](const IndexedMark& mark) { return mark.author != AuthorId::self; });
         });
}

void Ranker::drop(std::vector<RetractedMark> marks) {
  // The index finds the latest marks soonest.
  std::ranges::sort(marks, {}, &RetractedMark::row);
  while (!marks.empty()) {
    const std::scoped_lock lock(guard_);
    for (int count = 0; count < kMarksPerTurn && !marks.empty(); ++count, marks.pop_back())
      index_->remove(marks.back().page, marks.back().author, marks.back().row);
  }
}

void Ranker::mute(Mutes mutes) {
  const Mutes before = std::exchange(mutes_, std::move(mutes));
  if (before == mutes_ || last_pool_row_ == 0) return;
  const auto each_heard_only_by = [&](const Mutes& hearing, const Mutes& deaf, const auto& take) {
    std::int64_t last_row = 0;
    read_marks(
        reader_, reader_turn_, kPoolMarks, last_row,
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
  each_heard_only_by(mutes_, before, [&](const std::vector<NewMark>& marks) {
    const std::scoped_lock lock(guard_);
    for (const NewMark& heard : marks) index_->add(heard.page, heard.terms, heard.mark);
  });
}

void Ranker::follow(const SiteRules& sites) {
  const std::scoped_lock turn(reader_turn_);
  sites_ = sites;
}

void Ranker::weigh(std::vector<Colleague> colleagues) {
  assess(*index_, colleagues);
  std::vector<double> weights{kOwnWeight};
  auto names = std::make_shared<std::vector<std::string>>(1, kOwnName);
  for (const Colleague& colleague : colleagues) {
    if (!colleague.author) continue;
    const auto index = static_cast<std::size_t>(*colleague.author);
    weights.resize(std::max(weights.size(), index + 1));
    names->resize(weights.size());
    weights[index] =
        colleague.me ? kOwnWeight : credibility(colleague.standing.trust) * colleague.standing.factor;
    (*names)[index] =
        colleague.me ? "you on another device" : fmt::format("{} ({})", colleague.name, colleague.pool);
  }
  colleagues_ = std::move(colleagues);
  const std::scoped_lock lock(guard_);
  weights_ = std::move(weights);
  names_ = std::move(names);
}

}  // namespace waymark
