// Re-ranking and recommending, and the user's own word on both.
#include "activity/corrections.hpp"
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "daemon/weights_file.hpp"
#include "text/clean.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxResults = 1000;
constexpr std::size_t kUsualRecommendations = 20;

Json describe(std::vector<Result> ranked) {
  Json results = Json::array();
  for (Result& result : ranked) {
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

}  // namespace

Json rerank(const Call& call) {
  std::vector<Result> given;
  for (const JsonValue& result : call.params["results"].items(kMaxResults)) {
    given.push_back({std::string(result["url"].text()), clean_text(result.text_or("title")),
                     clean_text(result.text_or("snippet"))});
  }
  return describe(
      call.agent.profile.ranker().rank(call.params["query"].text(), std::move(given), wall_clock()));
}

Json recommend(const Call& call) {
  const std::size_t limit =
      call.params.find("limit") ? std::min(call.limit(), kMaxResults) : kUsualRecommendations;
  return describe(call.agent.profile.lock()->ranker().recommend(limit));
}

Json vote(const Call& call) {
  constexpr std::array<std::string_view, 3> kVotes{"down", "clear", "up"};
  const int vote = static_cast<int>(read_choice(call.params["vote"], kVotes)) - 1;
  const Url url = read_url(call.params["url"]);
  {
    const auto profile = call.agent.profile.lock();
    if (profile->rules().blocks(url.host))
      throw std::invalid_argument(url.host + " is never recorded; `waymark rule` can still move its pages");
    profile->correct(vote_on(profile->db(), url, clean_text(call.params.text_or("query")), vote, wall_clock(),
                             profile->random()));
  }
  call.agent.indexer.catch_up();
  return Json::object();
}

Json rule(const Call& call) {
  constexpr std::array<std::string_view, 5> kRules{"pin", "raise", "lower", "block", "clear"};
  const auto profile = call.agent.profile.lock();
  if (call.params.find("site") || call.params.find("rule")) {
    const std::string_view name = kRules.at(read_choice(call.params["rule"], kRules));
    set_preference(profile->db(), parse_site(call.params["site"].text()),
                   named<Preference>(kPreferenceNames, name));
    profile->follow_rules();
  }
  return {{"rules", json_array(read_preferences(profile->db()), [](const auto& entry) {
             return Json{{"site", entry.first},
                         {"rule", kPreferenceNames.at(static_cast<std::size_t>(entry.second))}};
           })}};
}

Json weights(const Call& call) {
  offer_weights(call.agent.folder);
  load_weights(call.agent.folder, call.agent.profile);
  call.agent.indexer.catch_up();
  const std::map<std::string, double> defaults = list_weights(default_weights());
  Json changed = Json::object();
  for (const auto& [name, value] : list_weights(call.agent.profile.lock()->weights())) {
    if (value != defaults.at(name)) changed[name] = value;
  }
  return {{"path", weights_file(call.agent.folder).string()}, {"changed", std::move(changed)}};
}

}  // namespace waymark::api
