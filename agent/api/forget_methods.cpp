// Forgetting: on request, by age, and after a browser's history.
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "privacy/erasure.hpp"
#include "privacy/history.hpp"
#include "privacy/retention.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kMaxDeletedUrls = 1000;

using Select = std::function<Selection(Profile&, Instant now)>;

Json describe(const Erased& erased) {
  return {{"visits", erased.visits},
          {"searches", erased.searches},
          {"pages", erased.pages},
          {"bookmarks", erased.bookmarks},
          {"retracted", erased.retracted}};
}

bool is_dry_run(const Call& call) {
  const std::optional<JsonValue> dry_run = call.params.find("dry_run");
  return dry_run && dry_run->boolean();
}

Json erase_or_count(const Call& call, const Select& select) {
  if (!is_dry_run(call)) return describe(call.agent.janitor.erase(select));
  const auto profile = call.agent.profile.lock();
  return describe(find_erasure(profile->db(), select(*profile, wall_clock())).counts);
}

Selection select_named(Database& db, const JsonValue& params, Instant now) {
  if (const std::optional<JsonValue> url = params.find("url")) return select_page(db, read_url(*url), now);
  if (const std::optional<JsonValue> site = params.find("site"))
    return select_site(db, parse_site(site->text()), now);
  if (const std::optional<JsonValue> query = params.find("query")) {
    if (clean_text(query->text()).empty()) query->reject("is empty");
    return select_query(db, query->text(), now);
  }
  return select_since(db, parse_since(params["since"].text(), now), now);
}

std::optional<Instant> optional_millis(const Call& call, std::string_view name) {
  const std::optional<JsonValue> given = call.params.find(name);
  return given ? std::optional(read_millis(*given)) : std::nullopt;
}

void revise(const Call& call, Change kind, const std::function<std::set<SearchId>(Database&)>& work) {
  {
    const auto profile = call.agent.profile.lock();
    profile->revise(kind, [&] { return work(profile->db()); });
    profile->settle();
  }
  call.agent.indexer.catch_up();
}

}  // namespace

Json forget(const Call& call) {
  const auto given = [&](const char* name) { return call.params.find(name).has_value(); };
  if (std::ranges::count_if(std::array{"url", "site", "query", "since"}, given) != 1)
    throw std::invalid_argument("say what to forget with exactly one of url, site, query and since");
  return erase_or_count(
      call, [&](Profile& profile, Instant now) { return select_named(profile.db(), call.params, now); });
}

Json retention(const Call& call) {
  const std::optional<JsonValue> visit_days = call.params.find("visit_days");
  const std::optional<JsonValue> text_days = call.params.find("text_days");
  Retention kept = read_retention(call.agent.profile.lock()->db());
  if (visit_days) kept.visit_days = visit_days->integer(0, kMaxRetentionDays);
  if (text_days) kept.text_days = text_days->integer(0, kMaxRetentionDays);
  const Select expired = [&](Profile& profile, Instant now) {
    const Horizon horizon = horizon_at(kept, now);
    if (!is_dry_run(call)) {
      write_retention(profile.db(), kept);
      profile.rules().set_horizon(horizon);
    }
    return select_expired(profile.db(), horizon);
  };
  const auto days = [](std::int64_t count) { return count == 0 ? Json() : Json(count); };
  Json erased = visit_days || text_days ? erase_or_count(call, expired) : describe({});
  return {{"retention", {{"visit_days", days(kept.visit_days)}, {"text_days", days(kept.text_days)}}},
          {"erased", std::move(erased)}};
}

Json history_deleted(const Call& call) {
  const Instant end = read_millis(call.params["time"]) + Millis(1);
  DeletedEntries entries{.browser = read_id(call.params["browser"]),
                         .span = {optional_millis(call, "since").value_or(Instant()),
                                  std::min(optional_millis(call, "until").value_or(end), end)},
                         .expired_before = optional_millis(call, "expired_before")};
  for (const JsonValue& text : call.params["urls"].items(kMaxDeletedUrls)) {
    if (std::optional<Url> url = parse_url(text.text())) entries.urls.push_back(*std::move(url));
  }
  return describe(call.agent.janitor.erase(
      [&](Profile& profile, Instant /*now*/) { return select_deleted(profile.db(), entries); }));
}

Json history_cleared(const Call& call) {
  const std::string browser = read_id(call.params["browser"]);
  const Instant time = read_millis(call.params["time"]);
  // As an erasure, since the searches' trails can no longer be followed when they are erased in turn.
  revise(call, Change::erasure, [&](Database& db) { return hide_history(db, browser, time); });
  return hidden_history(call);
}

Json hidden_history(const Call& call) {
  const std::vector<HiddenHistory> histories = hidden_histories(call.agent.profile.lock()->db());
  return {{"hidden", json_array(histories, [](const HiddenHistory& history) {
             return Json{{"browser", history.browser}, {"visits", history.visits}};
           })}};
}

Json decide_history(const Call& call) {
  const std::optional<JsonValue> given = call.params.find("browser");
  const std::string browser = given ? read_id(*given) : "";
  if (call.params["erase"].boolean()) {
    return describe(call.agent.janitor.erase(
        [&](Profile& profile, Instant /*now*/) { return select_hidden(profile.db(), browser); }));
  }
  revise(call, Change::ordinary, [&](Database& db) { return show_history(db, browser); });
  return describe({});
}

}  // namespace waymark::api
