#include "ranking/reasons.hpp"

#include <fmt/format.h>

namespace waymark {
namespace {

// Empty if the mark was replaced a moment ago.
std::optional<Mark> mark_of(Database& db, const Witness& witness) {
  if (witness.author == AuthorId::self) {
    const auto row = db.row<std::string, std::string, std::string>(
        "SELECT query, url, title FROM own_marks JOIN searches ON searches.id = search WHERE own_marks.id = "
        "?",
        witness.row);
    if (!row) return std::nullopt;
    return Mark{std::get<0>(*row), parse_url(std::get<1>(*row)).value_or(Url()), std::get<2>(*row)};
  }
  const auto bytes = db.value<std::string>("SELECT bytes FROM records WHERE id = ?", witness.row);
  return bytes ? reread_mark(*bytes) : std::nullopt;
}

}  // namespace

void explain(Database& db, const RankedPage& page, std::span<const std::string> names, Result& result) {
  const std::optional<Mark> mark =
      page.witnesses.empty() ? std::nullopt : mark_of(db, page.witnesses.front());
  if (!mark) return;
  if (result.added) {
    result.url = mark->url.text();
    result.title = mark->title;
  }
  const auto name = [&](const Witness& witness) { return names[static_cast<std::size_t>(witness.author)]; };
  const bool served = page.evidence > 0;
  result.reasons.push_back(page.witnesses.front().author == AuthorId::self
                               ? fmt::format("You {} for \u201c{}\u201d",
                                             served ? "found this useful" : "left this quickly", mark->query)
                               : fmt::format("{} {} for \u201c{}\u201d", served ? "Served" : "Did not serve",
                                             name(page.witnesses.front()), mark->query));
  std::vector<std::string> others;
  std::ranges::transform(std::span(page.witnesses).subspan(1), std::back_inserter(others), name);
  if (page.voters > page.witnesses.size())
    others.push_back(fmt::format("{} more", page.voters - page.witnesses.size()));
  if (!others.empty()) result.reasons.push_back(fmt::format("Also: {}", fmt::join(others, ", ")));
}

}  // namespace waymark
