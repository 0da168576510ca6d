#include "trust/practice.hpp"

#include <algorithm>
#include <stdexcept>

#include "activity/trail.hpp"

namespace waymark {
namespace {

bool lists(const std::vector<Url>& urls, PageKey page) {
  return std::ranges::count(urls, page, page_key) != 0;
}

// Up to the first answer.
Effort measure(Database& db, const Question& question, Instant started, Instant now) {
  Effort effort{.seconds = seconds_of(now - started)};
  for (const auto& [search] : db.rows<SearchId>(
           "SELECT id FROM shown_searches WHERE time BETWEEN ? AND ? AND engine != ? ORDER BY time, id",
           started, now, kMadeUpEngine)) {
    effort.queries += 1;
    for (const Reading& reading : read_trail(db, search).readings) {
      effort.pages += 1;
      if (lists(question.near, reading.page)) effort.success = kOneHopAway;
      if (!lists(question.answers, reading.page)) continue;
      effort.success = 1;
      effort.links = reading.hops;
      return effort;
    }
  }
  return effort;
}

}  // namespace

void start_practice(Pool& pool, const Question& question, Instant now) {
  if (practice_result(pool, question))
    throw std::invalid_argument(
        "you have tried that question, and a second try would measure only your memory");
  pool.db().transaction([&] {
    pool.db().run("DELETE FROM practice WHERE pool = ? AND ended IS NULL AND question != ?", pool.id(),
                  question.text);
    pool.db().run("INSERT OR IGNORE INTO practice (pool, question, started) VALUES (?, ?, ?)", pool.id(),
                  question.text, now);
  });
}

Effort finish_practice(Pool& pool, Instant now) {
  Database& db = pool.db();
  const auto [text, started] =
      db.row<std::string, Instant>("SELECT question, started FROM practice WHERE pool = ? AND ended IS NULL",
                                   pool.id())
          .value_or(std::tuple<std::string, Instant>());
  const std::vector<Question>& questions = pool.roster().exercise().questions;
  const auto question = std::ranges::find(questions, text, &Question::text);
  if (question == questions.end())
    throw std::invalid_argument("no question is under way; `waymark practice start` comes first");
  const Effort effort = measure(db, *question, started, now);
  if (effort.queries == 0)
    throw std::invalid_argument(
        "no search has been recorded since you started; search in your browser first");
  db.run(
      "UPDATE practice SET ended = ?, success = ?, pages = ?, queries = ?, seconds = ?, links = ? "
      "WHERE pool = ? AND question = ?",
      now, effort.success, effort.pages, effort.queries, effort.seconds, effort.links, pool.id(), text);
  return effort;
}

std::optional<Effort> practice_result(const Pool& pool, const Question& question) {
  const auto row = pool.db().row<double, double, double, double, double>(
      "SELECT success, pages, queries, seconds, links FROM practice WHERE pool = ? AND question = ? AND "
      "ended IS NOT NULL",
      pool.id(), question.text);
  return row ? std::optional(std::make_from_tuple<Effort>(*row)) : std::nullopt;
}

void add_practice(const Pool& pool, Outcomes& outcomes) {
  for (const Question& question : pool.roster().exercise().questions) {
    if (const std::optional<Effort> effort = practice_result(pool, question))
      outcomes.add(effort->success, effort->success == 0 ? 1 : 0, level_value(question.difficulty));
  }
}

}  // namespace waymark
