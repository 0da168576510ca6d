// Reviewing what may leave.
#include <set>

#include "activity/evidence.hpp"
#include "api/methods.hpp"
#include "privacy/screen.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

std::vector<std::string> read_ids(const Call& call) {
  std::set<std::string> ids;
  for (const JsonValue& id : call.params["ids"].items()) ids.emplace(id.text());
  if (ids.empty()) call.params["ids"].reject("is empty");
  return {ids.begin(), ids.end()};
}

}  // namespace

Json list_outbox(const Call& call) {
  const std::optional<JsonValue> given = call.params.find("site");
  const std::string site = given ? parse_site(given->text()) : "";
  const std::string_view name = call.params.text_or("pool");
  const auto profile = call.agent.profile.lock();
  if (name.empty() && profile->pools().empty()) return {{"marks", Json::array()}, {"total", 0}};
  Pool& pool = profile->pool(name);
  const Outbox outbox = profile->outbox(pool);
  return {{"marks", json_array(outbox.list(site, call.offset(), call.limit()),
                               [&](const OutboxMark& entry) {
                                 const Mark& mark = entry.mark;
                                 return Json{{"id", entry.id},
                                             {"pool", pool.settings().name},
                                             {"query", mark.query},
                                             {"url", mark.url.text()},
                                             {"title", mark.title},
                                             {"weight", static_cast<double>(mark.weight) / kFullWeight},
                                             {"day", format_day(day_of(entry.time))},
                                             {"site", entry.site},
                                             {"flags", screen(mark.query, mark.url, mark.title)}};
                               })},
          {"total", outbox.count(site)}};
}

Json add_to_outbox(const Call& call) {
  const Instant since = parse_since(call.params["since"].text(), wall_clock());
  const auto profile = call.agent.profile.lock();
  Pool& pool = profile->pool(call.params.text_or("pool"));
  std::int64_t added = 0;
  profile->db().transaction([&] { added = profile->outbox(pool).add_since(since); });
  return {{"added", added}};
}

Json approve(const Call& call) {
  const std::vector<std::string> ids = read_ids(call);
  const auto profile = call.agent.profile.lock();
  profile->approve(profile->pool(call.params.text_or("pool")), ids, wall_clock());
  call.agent.network.wake();
  return {{"approved", ids.size()}};
}

Json discard(const Call& call) {
  const std::vector<std::string> ids = read_ids(call);
  const auto profile = call.agent.profile.lock();
  Pool& pool = profile->pool(call.params.text_or("pool"));
  profile->db().transaction([&] { profile->outbox(pool).discard(ids); });
  return {{"discarded", ids.size()}};
}

}  // namespace waymark::api
