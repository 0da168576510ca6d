// Who belongs to a pool, and whom one hears.
#include <fmt/format.h>

#include "api/pool_json.hpp"
#include "pool/administration.hpp"
#include "ranking/mutes.hpp"
#include "text/clean.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kShortestId = 6;

// An id comes first, since a member may take another's id for a name.
const Member& named_member(const Call& call, const Pool& pool) {
  const std::string wanted = clean_text(call.params["member"].text());
  std::vector<const Member*> found;
  const auto gather = [&](const auto& matches) {
    if (!found.empty()) return;
    for (const Member& member : pool.roster().members()) {
      if (matches(member)) found.push_back(&member);
    }
  };
  gather(
      [&](const Member& m) { return wanted.size() >= kShortestId && member_id(m.key).starts_with(wanted); });
  gather([&](const Member& m) { return m.name == wanted; });
  gather([&](const Member& m) { return m.name.starts_with(wanted + " #"); });
  if (found.size() == 1) return *found.front();
  throw std::invalid_argument(fmt::format("{} of {} is called \"{}\"; use an id from `waymark pool members`",
                                          found.empty() ? "no member" : "more than one member",
                                          pool.settings().name, clean_text(wanted, kMaxNameBytes)));
}

// Signs something, and returns the result once those who can be reached have it.
template <class Sign>
Json sign_and_spread(const Call& call, Sign sign) {
  Pool& pool = pool_of(call);
  Json result = [&] {
    const auto turn = call.agent.profile.lock();
    return sign(pool, wall_clock());
  }();
  spread(call.agent, pool);
  return result;
}

template <class Sign>
Json sign_and_describe(const Call& call, Sign sign) {
  Pool* changed = nullptr;
  sign_and_spread(call, [&](Pool& pool, Instant now) {
    sign(*(changed = &pool), now);
    return Json();
  });
  return describe_pool(call.agent, *changed);
}

Json list_mutes(Profile& profile) {
  Json json{{"members", Json::array()}, {"sites", Json::array()}};
  for (const Pool* pool : profile.pools()) {
    for (const PublicKey& key : muted_members(profile.db(), pool->id())) {
      const Member* member = pool->roster().member(key);
      if (member == nullptr) continue;
      json["members"].push_back(
          {{"id", member_id(key)}, {"name", member->name}, {"pool", pool->settings().name}});
    }
  }
  for (const auto& [site, muted] : read_mutes(profile.db()).sites) json["sites"].push_back(site);
  return json;
}

}  // namespace

Json list_members(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const Pool& pool = profile->pool(call.params.text_or("pool"));
  pool.me();
  const std::vector<Member>& members = pool.roster().members();
  std::map<PublicKey, Author> authors = pool.replica().authors();
  const std::set<PublicKey> muted = muted_members(profile->db(), pool.id());
  const auto device = [&](const PublicKey& key) {
    return Json{{"id", member_id(key)}, {"this", key == pool.device().public_key()}};
  };
  return {{"members", json_array(members, [&](const Member& member) {
             Json json{{"id", member_id(member.key)},
                       {"name", member.name},
                       {"me", member.key == pool.member()},
                       {"state", name_of(member.membership)},
                       {"admin", member.admin},
                       {"muted", muted.contains(member.key)},
                       {"shares_invitation", member.shares_invitation},
                       {"marks", authors[member.key].marks},
                       {"addresses", address_texts(member.addresses)},
                       {"devices", json_array(member.devices, device)}};
             if (member.inviter) json["inviter"] = member_id(members[*member.inviter].key);
             return json;
           })}};
}

Json appoint(const Call& call) {
  // A dismissal keeps only what is known here, so it starts from the latest.
  if (flag(call, "dismiss")) call.agent.network.sync(pool_of(call));
  return sign_and_spread(call, [&](Pool& pool, Instant now) {
    const Member member = named_member(call, pool);
    flag(call, "dismiss") ? dismiss(pool, member, now) : waymark::appoint(pool, member, now);
    return Json{{"name", member.name}, {"admin", !flag(call, "dismiss")}};
  });
}

Json remove_member(const Call& call) {
  // A removal keeps only what is known here, so it starts from the latest.
  const SyncReport report = call.agent.network.sync(pool_of(call));
  const auto carry_out = [&](Pool& pool, Instant now) {
    RemovalPlan plan =
        plan_removal(pool, named_member(call, pool), flag(call, "invitees"), flag(call, "erase"), now);
    Json result{{"removed", plan.names}, {"erased", plan.erased_marks}, {"unreached", Json::array()}};
    for (const Outcome& outcome : report.outcomes) {
      if (!outcome.problem.empty()) result["unreached"].push_back(outcome.name);
    }
    if (!flag(call, "dry_run")) remove(pool, std::move(plan), now);
    return result;
  };
  if (!flag(call, "dry_run")) return sign_and_spread(call, carry_out);
  const auto profile = call.agent.profile.lock();
  return carry_out(profile->pool(call.params.text_or("pool")), wall_clock());
}

Json unlink_device(const Call& call) {
  return sign_and_spread(call, [&](Pool& pool, Instant now) {
    const std::vector<PublicKey> devices = pool.me().devices;
    const auto device = std::ranges::find(devices, call.params["device"].text(), member_id);
    if (device == devices.end())
      call.params["device"].reject("is not the id of a device of yours; `waymark pool members` lists them");
    pool.unlink(*device, now);
    return Json::object();
  });
}

Json mute(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const bool muted = !flag(call, "undo");
  const std::optional<JsonValue> given = call.params.find("site");
  const std::string site = given ? parse_site(given->text()) : "";
  if (call.params.find("member")) {
    const Pool& pool = profile->pool(call.params.text_or("pool"));
    const Member& member = named_member(call, pool);
    if (member.key == pool.member()) throw std::invalid_argument("that is you");
    set_muted(profile->db(), pool.id(), member.key, muted);
  } else if (!given && !muted) {
    throw std::invalid_argument("name the member or the site to hear again");
  }
  if (given) set_muted(profile->db(), site, muted);
  profile->follow_mutes();
  return list_mutes(*profile);
}

Json leave_pool(const Call& call) {
  const std::string_view marks = call.params["marks"].text();
  if (marks != "erase" && marks != "keep") call.params["marks"].reject("must be erase or keep");
  const std::scoped_lock one_at_a_time(call.agent.membership);
  // What was shared or signed last could not be delivered afterwards.
  if (marks == "keep") call.agent.network.sync(pool_of(call));
  return sign_and_describe(call, [&](Pool& pool, Instant now) { pool.leave(marks == "erase", now); });
}

Json open_pool(const Call& call) {
  return sign_and_describe(call, [](Pool& pool, Instant now) { waymark::open_pool(pool, now); });
}

Json agree(const Call& call) {
  return sign_and_describe(call, [](Pool& pool, Instant now) { pool.agree(now); });
}

}  // namespace waymark::api
