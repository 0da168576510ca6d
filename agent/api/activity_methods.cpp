// Taking in activity, and showing it as sessions.
#include "activity/evidence.hpp"
#include "activity/sessions.hpp"
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxEvents = 1000;

Json describe(const Trail& trail) {
  const std::vector<Verdict> verdicts = judge(trail);
  Json pages = Json::array();
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Reading& reading = trail.readings[index];
    pages.push_back({{"url", reading.url.text()},
                     {"title", reading.title},
                     {"weight", static_cast<double>(verdicts[index].weight) / kFullWeight},
                     {"seconds", reading.seconds ? Json(rounded(*reading.seconds)) : Json()},
                     {"evidence", verdicts[index].evidence}});
  }
  return {{"time", format_time(trail.time)},
          {"query", trail.query},
          {"engine", trail.engine},
          {"pages", std::move(pages)}};
}

}  // namespace

Json record_events(const Call& call) {
  const Source source{read_id(call.params["browser"])};
  std::vector<Event> events;
  Json rejected = Json::array();
  for (const JsonValue& json : call.params["events"].items(kMaxEvents)) {
    try {
      events.push_back(read_event(json.as_root()));
    } catch (const std::invalid_argument& error) {
      rejected.push_back({{"index", events.size() + rejected.size()}, {"reason", error.what()}});
    }
  }
  const std::vector<Fate> fates = call.agent.profile.lock()->record(source, events);
  call.agent.profile.lock()->settle();
  call.agent.indexer.catch_up();
  return {{"stored", std::ranges::count(fates, Fate::stored)},
          {"repeated", std::ranges::count(fates, Fate::repeated)},
          {"dropped", std::ranges::count(fates, Fate::dropped)},
          {"rejected", std::move(rejected)}};
}

Json sessions(const Call& call) {
  const std::optional<JsonValue> given = call.params.find("since");
  const Instant since = given ? parse_since(given->text(), wall_clock()) : Instant();
  SharedProfile& profile = call.agent.profile;
  const std::vector<Session> found = list_sessions(profile.lock()->db(), since, call.offset(), call.limit());
  Json listed = json_array(found, [&](const Session& session) {
    Json searches = json_array(session, [&](SearchId search) {
      const Trail trail = read_trail(profile.lock()->db(), search);
      return describe(trail);
    });
    return Json{{"start", searches.front()["time"]}, {"searches", std::move(searches)}};
  });
  return {{"sessions", std::move(listed)}, {"total", count_sessions(profile.lock()->db(), since)}};
}

}  // namespace waymark::api
