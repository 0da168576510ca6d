#include "activity/own_marks.hpp"

#include <algorithm>

#include "activity/evidence.hpp"
#include "text/query.hpp"

namespace waymark {

bool derive_own_marks(Database& db, SearchId search, std::vector<WithdrawnMark>& withdrawn) {
  using Mark = std::tuple<PageKey, std::string, std::string, std::string, int, bool>;
  const Trail trail = read_trail(db, search);
  const std::vector<Verdict> verdicts = judge(trail);
  const std::string terms = verdicts.empty() ? "" : pack_terms(query_terms(trail.query));
  std::vector<Mark> wanted;
  for (std::size_t index = 0; index < verdicts.size() && !terms.empty(); ++index) {
    const Reading& reading = trail.readings[index];
    if (verdicts[index].weight == 0) continue;
    wanted.emplace_back(reading.page, terms, reading.url.text(), reading.title, verdicts[index].weight,
                        verdicts[index].signpost);
  }

  bool changed = false;
  for (const Mark& stored : db.rows<PageKey, std::string, std::string, std::string, int, bool>(
           "SELECT page, terms, url, title, weight, signpost FROM own_marks WHERE search = ?", search)) {
    if (std::erase(wanted, stored) != 0) continue;
    const PageKey page = std::get<PageKey>(stored);
    withdrawn.push_back(
        {db.count("DELETE FROM own_marks WHERE search = ? AND page = ? RETURNING id", search, page), page});
    changed = true;
  }
  for (const auto& [page, packed, url, title, weight, signpost] : wanted) {
    db.run(
        "INSERT INTO own_marks (search, page, terms, url, title, weight, signpost) VALUES (?, ?, ?, ?, ?, ?, "
        "?)",
        search, page, Blob{packed}, url, title, weight, signpost);
  }
  return changed || !wanted.empty();
}

}  // namespace waymark
