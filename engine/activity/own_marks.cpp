#include "activity/own_marks.hpp"

#include <algorithm>
#include <cmath>

#include "activity/boundary.hpp"
#include "activity/evidence.hpp"
#include "activity/sessions.hpp"
#include "text/query.hpp"

namespace waymark {
namespace {

// A session can take in an unrelated query that was typed soon enough, and that one is owed nothing.
constexpr double kRewording = 0.2;

// The page, terms, URL, title and weight; whether it is a signpost; and the later search that found it, if
// any.
using OwnMark =
    std::tuple<PageKey, std::string, std::string, std::string, int, bool, std::optional<SearchId>>;

bool any_served(const std::vector<Verdict>& verdicts) {
  return std::ranges::any_of(verdicts,
                             [](const Verdict& verdict) { return verdict.weight >= kServedWeight; });
}

// The pages that served the first of the session's next few rewordings to succeed.
void credit_later_finds(Database& db, const Trail& failed, const std::string& terms,
                        const EvidenceWeights& weights, std::vector<OwnMark>& marks) {
  std::optional<SearchRow> row = SearchRow{failed.search, failed.time, failed.query};
  for (std::size_t count = 0; count < kCreditedQueries; ++count) {
    const Wording before(row->query);
    row = search_after(db, *row);
    if (!row || row->opens || overlap(before, Wording(row->query)) < kRewording) return;
    const Trail trail = read_trail(db, row->id);
    const std::vector<Verdict> verdicts = judge(trail, weights);
    if (!any_served(verdicts)) continue;
    if (pack_terms(query_terms(trail.query)) == terms) return;
    for (std::size_t index = 0; index < verdicts.size(); ++index) {
      const Reading& found = trail.readings[index];
      const auto weight =
          static_cast<int>(std::min(verdicts[index].weight, kFullWeight - 1) * weights.earlier_query);
      // What was done on the page in the failed search speaks for itself.
      if (verdicts[index].weight >= kServedWeight && weight >= kSlightestWeight &&
          std::ranges::count(failed.readings, found.page, &Reading::page) == 0)
        marks.emplace_back(found.page, terms, found.url.text(), found.title, weight, false, trail.search);
    }
    return;
  }
}

std::vector<OwnMark> wanted_marks(Database& db, SearchId search, const EvidenceWeights& weights) {
  const Trail trail = read_trail(db, search);
  const std::vector<Verdict> verdicts = judge(trail, weights);
  const std::string terms =
      verdicts.empty() && trail.ends_session ? "" : pack_terms(query_terms(trail.query));
  std::vector<OwnMark> marks;
  if (terms.empty()) return marks;
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Reading& reading = trail.readings[index];
    if (verdicts[index].weight == 0) continue;
    marks.emplace_back(reading.page, terms, reading.url.text(), reading.title, verdicts[index].weight,
                       verdicts[index].signpost, std::nullopt);
  }
  if (!trail.ends_session && !any_served(verdicts)) credit_later_finds(db, trail, terms, weights, marks);
  return marks;
}

}  // namespace

bool derive_own_marks(Database& db, SearchId search, const EvidenceWeights& weights,
                      std::vector<WithdrawnMark>& withdrawn) {
  std::vector<OwnMark> wanted = wanted_marks(db, search, weights);
  bool changed = false;
  for (const OwnMark& stored :
       db.rows<PageKey, std::string, std::string, std::string, int, bool, std::optional<SearchId>>(
           "SELECT page, terms, url, title, weight, signpost, found_by FROM own_marks WHERE search = ?",
           search)) {
    if (std::erase(wanted, stored) != 0) continue;
    const PageKey page = std::get<PageKey>(stored);
    withdrawn.push_back(
        {db.count("DELETE FROM own_marks WHERE search = ? AND page = ? RETURNING id", search, page), page});
    changed = true;
  }
  for (const auto& [page, terms, url, title, weight, signpost, found_by] : wanted) {
    db.run(
        "INSERT INTO own_marks (search, page, terms, url, title, weight, signpost, found_by) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        search, page, Blob{terms}, url, title, weight, signpost, found_by);
  }
  return changed || !wanted.empty();
}

}  // namespace waymark
