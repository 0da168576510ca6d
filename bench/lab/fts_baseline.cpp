#include "lab/fts_baseline.hpp"

#include <fmt/format.h>

#include "text/query.hpp"

namespace waymark::lab {

FtsBaseline::FtsBaseline() {
  db_.run(
      "CREATE TABLE marks (id INTEGER PRIMARY KEY, member INTEGER, query TEXT, url TEXT, weight INTEGER)");
  db_.run(
      "CREATE VIRTUAL TABLE words USING fts5(query, content = marks, content_rowid = id, "
      "tokenize = 'porter unicode61')");
}

void FtsBaseline::add(std::size_t member, const Mark& mark) {
  db_.run("INSERT INTO marks (member, query, url, weight) VALUES (?, ?, ?, ?)", member, mark.query,
          mark.url.text(), mark.weight);
}

void FtsBaseline::finish() {
  db_.run("INSERT INTO words (words) VALUES ('rebuild')");
  db_.run("INSERT INTO words (words) VALUES ('optimize')");
}

std::size_t FtsBaseline::fetch(std::string_view query) {
  std::string match;
  for (const std::string& word : content_words(query))
    match += fmt::format("{}\"{}\"", match.empty() ? "" : " OR ", word);
  std::size_t count = 0;
  db_.each<std::int64_t, std::string_view, int>(
      "SELECT member, url, weight FROM (SELECT rowid AS id, bm25(words) AS score FROM words WHERE words "
      "MATCH ? "
      "ORDER BY score LIMIT 100) JOIN marks USING (id)",
      [&](std::int64_t /*member*/, std::string_view /*url*/, int /*weight*/) { ++count; }, match);
  return count;
}

}  // namespace waymark::lab
