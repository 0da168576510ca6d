// Re-ranking, and the weights behind it.
#include "api/methods.hpp"
#include "text/clean.hpp"
#include "trust/habits.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxResults = 1000;

// One entry for each other member, with what `describe` adds.
template <class Describe>
Json list_colleagues(Profile& profile, Describe describe) {
  profile.settle();
  Json members = Json::array();
  for (const Colleague& colleague : profile.ranker().colleagues()) {
    if (colleague.me) continue;
    members.push_back({{"pool", colleague.pool}, {"id", colleague.id}, {"name", colleague.name}});
    members.back().update(describe(colleague));
  }
  return members;
}

}  // namespace

Json rerank(const Call& call) {
  std::vector<Result> given;
  for (const JsonValue& result : call.params["results"].items(kMaxResults)) {
    given.push_back({std::string(result["url"].text()), clean_text(result.text_or("title"))});
  }
  Json results = Json::array();
  for (Result& result :
       call.agent.profile.ranker().rank(call.params["query"].text(), std::move(given), wall_clock())) {
    // Member by member, into enough room: a braced list or a growing object would copy them all.
    auto& entry = results.emplace_back(Json::object()).get_ref<Json::object_t&>();
    entry.reserve(5);
    entry["url"] = std::move(result.url);
    entry["title"] = std::move(result.title);
    entry["score"] = rounded(result.score);
    entry["added"] = result.added;
    entry["reasons"] = std::move(result.reasons);
  }
  return {{"results", std::move(results)}};
}

Json expertise(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const OwnExpertise own = read_own_expertise(profile->db());
  const Searcher me{past_performance(own.outcomes), experience(own.habits), competence(own.habits)};
  const auto with_past = [](Json json, std::optional<double> past) {
    if (past) json["past_performance"] = rounded(*past);
    return json;
  };
  return {
      {"me", with_past({{"score", rounded(expertise_score(me))},
                        {"experience", rounded(me.experience)},
                        {"competence", rounded(me.competence)},
                        {"sessions", own.sessions},
                        {"searches", std::lround(own.habits.searches)},
                        {"pages", std::lround(own.habits.pages)},
                        {"hours", rounded(own.habits.hours)}},
                       me.past_performance)},
      {"members", list_colleagues(*profile, [&](const Colleague& colleague) {
         return with_past(
             {{"score", rounded(colleague.standing.score)},
              {"levels",
               {{"experience", colleague.levels.experience}, {"competence", colleague.levels.competence}}},
              {"factor", rounded(colleague.standing.factor)}},
             colleague.standing.past_performance);
       })}};
}

Json trust(const Call& call) {
  return {{"members", list_colleagues(*call.agent.profile.lock(), [](const Colleague& colleague) {
             const Standing& standing = colleague.standing;
             return Json{{"trust", rounded(standing.trust)},
                         {"agreed", rounded(standing.agreed)},
                         {"disagreed", rounded(standing.disagreed)},
                         {"prior", rounded(standing.prior)}};
           })}};
}

}  // namespace waymark::api
