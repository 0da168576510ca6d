#include "ranking/reasons.hpp"

#include <fmt/format.h>

#include "ranking/rerank.hpp"

namespace waymark {
namespace {

std::optional<std::string> query_of(Database& db, const Witness& witness) {
  return witness.author == AuthorId::self
             ? db.value<std::string>(
                   "SELECT query FROM own_marks JOIN searches ON searches.id = search WHERE own_marks.id = ?",
                   witness.row)
             : db.value<std::string>("SELECT query FROM pool_marks WHERE id = ?", witness.row);
}

}  // namespace

std::optional<MarkedPage> page_of(Database& db, const Witness& witness) {
  if (witness.author == AuthorId::self) {
    auto row = db.row<std::string, std::string>("SELECT url, title FROM own_marks WHERE id = ?", witness.row);
    return row ? std::optional(std::make_from_tuple<MarkedPage>(*std::move(row))) : std::nullopt;
  }
  std::optional<Mark> mark =
      reread_mark(db.value<std::string>("SELECT bytes FROM records WHERE id = ?", witness.row).value_or(""));
  return mark ? std::optional(MarkedPage{mark->url.text(), std::move(mark->title)}) : std::nullopt;
}

std::vector<std::string> reasons_for(Database& db, const Finding& finding,
                                     std::span<const std::string> names) {
  const std::vector<Witness>& witnesses = finding.witnesses;
  const std::optional<std::string> query = witnesses.empty() ? std::nullopt : query_of(db, witnesses.front());
  if (!query) return {};
  const auto name = [&](const Witness& witness) { return names[static_cast<std::size_t>(witness.author)]; };
  const bool served = witnesses.front().weight > 0;
  std::string first = fmt::format("{} {}", served ? "Served" : "Did not serve", name(witnesses.front()));
  if (witnesses.front().author == AuthorId::self)
    first = served ? "You found this useful" : "You left this quickly";
  if (finding.own_vote != 0) first = served ? "You voted this up" : "You voted this down";
  std::vector<std::string> reasons{fmt::format("{} for \u201c{}\u201d", first, *query)};

  const auto named = std::min(std::ssize(witnesses), kNamedWitnesses);
  std::vector<std::string> others;
  std::transform(witnesses.begin() + 1, witnesses.begin() + named, std::back_inserter(others), name);
  if (std::ssize(witnesses) > named) others.push_back(fmt::format("{} more", std::ssize(witnesses) - named));
  if (!others.empty()) reasons.push_back(fmt::format("Also: {}", fmt::join(others, ", ")));
  return reasons;
}

}  // namespace waymark
