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

struct NewMark {
  PageKey page{};
  Terms terms;
  IndexedMark mark;
};

// `sql` selects the columns below from the rows after ?1, at most ?2.
std::vector<NewMark> read_marks(Database& db, Sql sql, std::int64_t& last_row) {
  std::vector<NewMark> marks;
  db.each<std::uint32_t, AuthorId, PageKey, std::string_view, std::int8_t, std::uint16_t, std::uint16_t,
          bool>(
      sql,
      [&](std::uint32_t row, AuthorId author, PageKey page, std::string_view terms, std::int8_t weight,
          std::uint16_t day, std::uint16_t expires, bool signpost) {
        marks.push_back({page, unpack_terms(terms), {row, author, {}, day, expires, weight, signpost}});
      },
      last_row, kMarksPerTurn);
  if (!marks.empty()) last_row = marks.back().mark.row;
  return marks;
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
  const auto take = [&](Sql sql, std::int64_t& last_row) {
    for (bool more = true; more;) {
      std::unique_lock turn(reader_turn_);
      const std::vector<NewMark> marks = read_marks(reader_, sql, last_row);
      turn.unlock();
      more = std::ssize(marks) == kMarksPerTurn;
      const std::scoped_lock lock(guard_);
      for (const NewMark& fresh : marks) {
        index_->add(fresh.page, fresh.terms, fresh.mark);
        if (fresh.mark.author == AuthorId::self) own_changed.insert(fresh.page);
      }
    }
  };
  take(
      "SELECT own_marks.id, 0, page, terms, weight, time / 86400000, 65535, signpost FROM own_marks "
      "JOIN searches ON searches.id = search WHERE own_marks.id > ? ORDER BY own_marks.id LIMIT ?",
      last_own_row_);
  // After their replacements are in, so that a page whose mark only changed is never without one.
  drop(std::move(gone));
  take(
      "SELECT id, author, page, terms, weight, day, expires, 0 FROM pool_marks WHERE id > ? ORDER BY id "
      "LIMIT ?",
      last_pool_row_);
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

void Ranker::follow(const SiteRules& sites) {
  const std::scoped_lock turn(reader_turn_);
  sites_ = sites;
}

void Ranker::weigh(std::vector<Colleague> colleagues) {
  assess(*index_, colleagues);
  std::vector<double> weights{kOwnWeight};
  auto names = std::make_shared<std::vector<std::string>>(1, kOwnName);
  for (const Colleague& colleague : colleagues) {
    if (!colleague.author || colleague.me) continue;
    const auto index = static_cast<std::size_t>(*colleague.author);
    weights.resize(std::max(weights.size(), index + 1));
    names->resize(weights.size());
    weights[index] = credibility(colleague.standing.trust) * colleague.standing.factor;
    (*names)[index] = fmt::format("{} ({})", colleague.name, colleague.pool);
  }
  colleagues_ = std::move(colleagues);
  const std::scoped_lock lock(guard_);
  weights_ = std::move(weights);
  names_ = std::move(names);
}

}  // namespace waymark
