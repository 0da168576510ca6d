#include "privacy/landings.hpp"

#include "activity/trail.hpp"

namespace waymark {

std::set<PageKey> landings(Database& db, SearchId search, PageKey page) {
  std::set<VisitId> on_the_way;
  std::set<VisitId> passed;
  std::vector<std::pair<VisitId, PageKey>> reached;
  db.each<VisitId, VisitId, PageKey, std::string_view, bool>(
      "WITH RECURSIVE trail (id) AS (SELECT ?1 UNION SELECT visits.id FROM trail CROSS JOIN visits "
      "ON parent = trail.id WHERE visits.id NOT IN (SELECT id FROM searches)) "
      "SELECT v.id, v.parent, v.page, v.via, v.how = 'redirect' AND v.time - p.time <= ?2 "
      "FROM trail CROSS JOIN visits AS v ON v.id = trail.id CROSS JOIN visits AS p ON p.id = v.parent "
      "WHERE v.id != ?1 AND v.page IS NOT NULL ORDER BY v.id",
      [&](VisitId visit, VisitId parent, PageKey shown, std::string_view via, bool redirect) {
        const std::optional<Url> link = parse_url(via);
        if (redirect && on_the_way.contains(parent)) {
          passed.insert(parent);
        } else if (shown != page && (!link || page_key(*link) != page)) {
          return;
        }
        on_the_way.insert(visit);
        reached.emplace_back(visit, shown);
      },
      search, kMaxRedirectDelay.count());
  std::set<PageKey> ends;
  for (const auto& [visit, shown] : reached) {
    if (!passed.contains(visit)) ends.insert(shown);
  }
  return ends;
}

}  // namespace waymark
