// Showing activity as sessions and missions, and correcting those.
#include "activity/corrections.hpp"
#include "activity/evidence.hpp"
#include "activity/missions.hpp"
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

// The same in every profile that has the search, which its row is not.
std::string short_id(std::string_view uid) { return to_hex(view(digest<5>(uid))); }

std::string id_of(Database& db, SearchId search) {
  return short_id(db.value<std::string>("SELECT uid FROM visits WHERE id = ?", search).value_or(""));
}

SearchId find_search(Database& db, const JsonValue& id) {
  std::optional<SearchId> found;
  db.each<SearchId, std::string_view>("SELECT id, uid FROM shown_searches JOIN visits USING (id)",
                                      [&](SearchId search, std::string_view uid) {
                                        if (!found && short_id(uid) == id.text()) found = search;
                                      });
  if (!found) id.reject("is not the id of a search; `waymark sessions` shows them");
  return found.value_or(SearchId());
}

Json describe(Database& db, SearchId search, const EvidenceWeights& weights) {
  const Trail trail = read_trail(db, search);
  const std::vector<Verdict> verdicts = judge(trail, weights);
  Json pages = Json::array();
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Reading& reading = trail.readings[index];
    pages.push_back({{"url", reading.url.text()},
                     {"title", reading.title},
                     {"weight", static_cast<double>(verdicts[index].weight) / kFullWeight},
                     {"seconds", reading.seconds ? Json(rounded(*reading.seconds)) : Json()},
                     {"evidence", verdicts[index].evidence}});
  }
  return {{"id", id_of(db, search)},
          {"time", format_time(trail.time)},
          {"query", trail.query},
          {"engine", trail.engine},
          {"pages", std::move(pages)}};
}

}  // namespace

Json sessions(const Call& call) {
  const std::optional<JsonValue> given = call.params.find("since");
  const Instant since = given ? parse_since(given->text(), wall_clock()) : Instant();
  SharedProfile& shared = call.agent.profile;
  std::vector<Session> all;  // Oldest first: those that are asked for come after those that they may resume.
  std::vector<std::size_t> missions;
  std::size_t asked = 0;
  std::int64_t total = 0;
  {
    const auto profile = shared.lock();
    total = count_sessions(profile->db(), since);
    asked = std::min(call.limit(), total - std::min<std::size_t>(total, call.offset()));
    all = list_sessions(profile->db(), Instant(), call.offset(), asked + kMissionLookBack);
    std::ranges::reverse(all);
    missions = group_missions(profile->db(), all);
  }
  Json listed = Json::array();
  for (std::size_t place = all.size(); listed.size() < asked;) {
    Json searches = json_array(all[--place], [&](const SearchRow& search) {
      const auto profile = shared.lock();
      return describe(profile->db(), search.id, profile->weights().evidence);
    });
    listed.push_back({{"start", format_time(all[place].front().time)},
                      {"mission", id_of(shared.lock()->db(), all[missions[place]].front().id)},
                      {"searches", std::move(searches)}});
  }
  return {{"sessions", std::move(listed)}, {"total", total}};
}

Json correct_sessions(const Call& call) {
  enum Action : std::uint8_t { kSplit, kJoin, kDetach, kResume };
  constexpr std::array<std::string_view, 4> kActions{"split", "join", "detach", "resume"};
  const std::size_t action = read_choice(call.params["action"], kActions);
  {
    const auto profile = call.agent.profile.lock();
    const SearchId search = find_search(profile->db(), call.params["search"]);
    const auto other =
        action == kResume ? std::optional(find_search(profile->db(), call.params["other"])) : std::nullopt;
    profile->correct(
        {action <= kJoin
             ? cut_session(profile->db(), search, action == kSplit, wall_clock(), profile->random())
             : set_mission(profile->db(), search, other, wall_clock(), profile->random())});
  }
  call.agent.indexer.catch_up();
  return Json::object();
}

}  // namespace waymark::api
