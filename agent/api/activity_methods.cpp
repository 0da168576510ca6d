// Taking in activity.
#include "api/event_json.hpp"
#include "api/methods.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxEvents = 1000;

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

}  // namespace waymark::api
