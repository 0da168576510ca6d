#include "ranking/reasons.hpp"

#include <fmt/format.h>

namespace waymark {
namespace {

// These find nothing if the mark was replaced a moment ago.
std::optional<std::string> query_of(Database& db, const Witness& witness) {
  return witness.author == AuthorId::self
             ? db.value<std::string>(
                   "SELECT query FROM own_marks JOIN searches ON searches.id = search WHERE own_marks.id = ?",
                   witness.row)
             : db.value<std::string>("SELECT query FROM pool_marks WHERE id = ?", witness.row);
}

void name_page(Database& db, const Witness& witness, Result& result) {
  if (witness.author == AuthorId::self) {
    if (auto row =
            db.row<std::string, std::string>("SELECT url, title FROM own_marks WHERE id = ?", witness.row)) {
      std::tie(result.url, result.title) = *std::move(row);
    }
  } else if (std::optional<Mark> mark = reread_mark(
                 db.value<std::string>("SELECT bytes FROM records WHERE id = ?", witness.row).value_or(""))) {
    result.url = mark->url.text();
    result.title = std::move(mark->title);
  }
}

}  // namespace

void explain(Database& db, const RankedPage& page, std::span<const std::string> names, Result& result) {
  const std::optional<std::string> query =
      page.witnesses.empty() ? std::nullopt : query_of(db, page.witnesses.front());
  if (!query) return;
  if (result.added) name_page(db, page.witnesses.front(), result);
  const auto name = [&](const Witness& witness) { return names[static_cast<std::size_t>(witness.author)]; };
  const bool served = page.evidence > 0;
  result.reasons.push_back(page.witnesses.front().author == AuthorId::self
                               ? fmt::format("You {} for \u201c{}\u201d",
                                             served ? "found this useful" : "left this quickly", *query)
                               : fmt::format("{} {} for \u201c{}\u201d", served ? "Served" : "Did not serve",
                                             name(page.witnesses.front()), *query));
  std::vector<std::string> others;
  std::ranges::transform(std::span(page.witnesses).subspan(1), std::back_inserter(others), name);
  if (page.voters > page.witnesses.size())
    others.push_back(fmt::format("{} more", page.voters - page.witnesses.size()));
  if (!others.empty()) result.reasons.push_back(fmt::format("Also: {}", fmt::join(others, ", ")));
}

}  // namespace waymark
