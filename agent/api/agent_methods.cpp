// The agent itself, and what it records.
#include "activity/sessions.hpp"
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "api/request.hpp"
#include "os/process.hpp"
#include "schemas/embedded.hpp"

namespace waymark::api {
namespace {

constexpr int kApiVersion = 1;

Json describe(const RecordingRules& rules) {
  Json json{{"paused", rules.paused()}, {"blocked", Json::array()}, {"allowed", Json::array()}};
  for (const auto& [site, blocked] : rules.sites()) json[blocked ? "blocked" : "allowed"].push_back(site);
  return json;
}

// Applies a change, and tells the watchers.
template <class Change>
Json change_settings(const Call& call, Change change) {
  const auto profile = call.agent.profile.lock();
  change(*profile);
  return announce_settings(call, *profile);
}

Instant time_of(const Call& call) {
  const std::optional<JsonValue> time = call.params.find("time");
  return time ? read_millis(*time) : wall_clock();
}

Json set_blocked(const Call& call, bool blocked) {
  return change_settings(
      call, [&](Profile& profile) { profile.set_blocked(parse_site(call.params["site"].text()), blocked); });
}

}  // namespace

Json status(const Call& call) {
  Json pools = list_pools(call)["pools"];
  const auto profile = call.agent.profile.lock();
  Database& db = profile->db();
  return {{"version", schemas::kVersion},
          {"api", kApiVersion},
          {"pid", os::process_id()},
          {"profile", call.agent.folder.string()},
          {"paused", profile->rules().paused()},
          {"events", db.count("SELECT count(*) FROM events")},
          {"visits", db.count("SELECT count(*) FROM visits WHERE url != '' AND NOT hidden")},
          {"searches", db.count("SELECT count(*) FROM shown_searches")},
          {"sessions", count_sessions(db, Instant())},
          {"marks", db.count("SELECT count(*) FROM own_marks")},
          {"pages", db.count("SELECT count(*) FROM pages")},
          {"hidden", db.count("SELECT count(*) FROM visits WHERE hidden")},
          {"pools", std::move(pools)}};
}

Json stop(const Call& call) {
  call.client.post([&agent = call.agent] { agent.exit(); });
  return Json::object();
}

Json settings(const Call& call) {
  const auto profile = call.agent.profile.lock();
  if (const std::optional<JsonValue> watch = call.params.find("watch"); watch && watch->boolean()) {
    std::erase_if(call.agent.watchers, [&](const auto& watcher) {
      return watcher.expired() || watcher.lock().get() == &call.client;
    });
    call.agent.watchers.push_back(call.client.weak_from_this());
  }
  return describe(profile->rules());
}

Json announce_settings(const Call& call, Profile& profile) {
  Json changed = describe(profile.rules());
  const std::string notice = notification("settings.changed", changed);
  for (const std::weak_ptr<Client>& watcher : call.agent.watchers) {
    if (const auto client = watcher.lock()) client->post([to = client.get(), notice] { to->send(notice); });
  }
  return changed;
}

Json pause(const Call& call) {
  return change_settings(call, [&](Profile& profile) { profile.rules().pause(time_of(call)); });
}

Json resume(const Call& call) {
  return change_settings(call, [&](Profile& profile) { profile.rules().resume(time_of(call)); });
}

Json block_site(const Call& call) { return set_blocked(call, true); }

Json unblock_site(const Call& call) { return set_blocked(call, false); }

}  // namespace waymark::api
