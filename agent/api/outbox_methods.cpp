// Reviewing what may leave, and what has left.
#include <set>

#include "activity/evidence.hpp"
#include "api/methods.hpp"
#include "sharing/prospect.hpp"
#include "sharing/take_back.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"
#include "text/query.hpp"

namespace waymark::api {
namespace {

std::vector<std::string> read_ids(const Call& call) {
  std::set<std::string> ids;
  for (const JsonValue& id : call.params["ids"].items()) ids.emplace(id.text());
  if (ids.empty()) call.params["ids"].reject("is empty");
  return {ids.begin(), ids.end()};
}

Json describe(const Mark& mark, Day day) {
  return {{"query", mark.query},
          {"url", mark.url.text()},
          {"title", mark.title},
          {"weight", static_cast<double>(mark.weight) / kFullWeight},
          {"day", format_day(day)}};
}

Json describe(Profile& profile, const Pool& pool, const OutboxMark& entry) {
  const Prospect prospect = prospect_of(profile, pool, entry, wall_clock());
  Json json{{"id", entry.id}, {"pool", pool.settings().name}};
  json.update(describe(entry.mark, day_of(entry.time)));
  json["site"] = entry.site;
  json["flags"] = flags_of(profile.db(), entry.mark);
  json["automatic"] = prospect.automatic();
  json["outside_scope"] = prospect.kind == Prospect::Kind::out_of_scope;
  if (!prospect.reason.empty()) json["reason"] = prospect.reason;
  if (prospect.kind == Prospect::Kind::checked)
    json["public"] = {{"query", prospect.form.query}, {"title", prospect.form.title}};
  return json;
}

Json describe(const Pool& pool, const LedgerEntry& entry) {
  Json json{{"id", ledger_id(entry.key)},
            {"pool", pool.settings().name},
            {"way", kWayNames.at(static_cast<std::size_t>(entry.way))},
            {"state", kMarkStateNames.at(static_cast<std::size_t>(entry.state))}};
  if (entry.sent) json["sent"] = format_time(*entry.sent);
  if (entry.mark) json["content"] = describe(*entry.mark, entry.day);
  return json;
}

// One who is in no pool has nothing to list, which is no error.
Json list_marks(const Call& call, const std::function<Json(Profile&, Pool&)>& list) {
  const std::string_view name = call.params.text_or("pool");
  const auto profile = call.agent.profile.lock();
  if (name.empty() && profile->memberships().empty()) return {{"marks", Json::array()}, {"total", 0}};
  return list(*profile, profile->pool(name));
}

Mark read_typed_mark(const Call& call, Database& db) {
  const std::optional<Url> url = parse_url(call.params["url"].text());
  if (!url) call.params["url"].reject("must be an http or https URL");
  std::string keywords = clean_text(call.params["keywords"].text());
  if (query_terms(keywords).empty()) call.params["keywords"].reject("must have a word to search by");
  const bool as_seen = call.flag("dry_run") && !call.params.find("title");
  std::string title =
      as_seen ? db.value<std::string>("SELECT title FROM pages WHERE page = ?", page_key(*url)).value_or("")
              : clean_text(call.params["title"].text());
  return {std::move(keywords), *url, std::move(title), kFullWeight};
}

}  // namespace

Json list_outbox(const Call& call) {
  const std::optional<JsonValue> given = call.params.find("site");
  const std::string site = given ? parse_site(given->text()) : "";
  // Whoever is looking should soon see what the checks make of the newest marks.
  call.agent.sharer.wake();
  return list_marks(call, [&](Profile& profile, Pool& pool) -> Json {
    const Outbox outbox = profile.outbox(pool);
    return {{"marks", json_array(outbox.list(site, call.offset(), call.limit()),
                                 [&](const OutboxMark& entry) { return describe(profile, pool, entry); })},
            {"total", outbox.count(site)}};
  });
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

Json share(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const Mark mark = read_typed_mark(call, profile->db());
  Pool& pool = profile->pool(call.params.text_or("pool"));
  Outbox outbox = profile->outbox(pool);
  const bool shared = !call.flag("dry_run");
  if (shared) {
    profile->db().transaction([&] { outbox.share(mark, wall_clock()); });
    call.agent.network.wake();
  } else {
    outbox.check_shareable(mark);
  }
  return {{"pool", pool.settings().name},
          {"query", mark.query},
          {"url", mark.url.text()},
          {"title", mark.title},
          {"flags", flags_of(profile->db(), mark)},
          {"shared", shared}};
}

Json list_ledger(const Call& call) {
  return list_marks(call, [&](Profile& profile, Pool& pool) -> Json {
    Ledger ledger(profile.db(), pool);
    profile.db().transaction([&] { ledger.catch_up(); });
    return {{"marks", json_array(ledger.list(call.offset(), call.limit()),
                                 [&](const LedgerEntry& entry) { return describe(pool, entry); })},
            {"total", ledger.count()}};
  });
}

Json retract(const Call& call) {
  const std::vector<std::string> ids = read_ids(call);
  const auto profile = call.agent.profile.lock();
  Pool& pool = profile->pool(call.params.text_or("pool"));
  const std::size_t retracted = take_back(*profile, pool, ids, wall_clock());
  call.agent.network.wake();
  return {{"retracted", retracted}};
}

}  // namespace waymark::api
