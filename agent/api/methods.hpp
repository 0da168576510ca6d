// The local API, which the extension, the CLI and `waymark api` all call. schemas/api.json describes each
// method. A method throws std::invalid_argument for bad parameters, and anything else for a failure.
#pragma once

#include <span>
#include <string_view>

#include "api/json.hpp"
#include "daemon/agent.hpp"
#include "text/json.hpp"

namespace waymark {

struct Call {
  Agent& agent;
  Client& client;
  JsonValue params;

  // The paging parameters.
  std::size_t offset() const;
  std::size_t limit() const;
  // False if absent.
  bool flag(std::string_view name) const;
};

struct Method {
  std::string_view name;
  Json (*run)(const Call& call);
  bool urgent = false;  // It takes no turn at the profile, and so may overtake other requests.
};

const Method* find_method(std::string_view name);

namespace api {

Json status(const Call& call);
Json stop(const Call& call);
Json settings(const Call& call);
// Tells the watchers, and returns the settings. The caller holds the profile.
Json announce_settings(const Call& call, Profile& profile);
Json pause(const Call& call);
Json resume(const Call& call);
Json block_site(const Call& call);
Json unblock_site(const Call& call);

Json record_events(const Call& call);
Json sessions(const Call& call);
Json correct_sessions(const Call& call);

Json import(const Call& call);
Json find_imports(const Call& call);
Json export_profile(const Call& call);

Json search(const Call& call);
Json get_page(const Call& call);

Json forget(const Call& call);
Json retention(const Call& call);
Json history_deleted(const Call& call);
Json history_cleared(const Call& call);
Json hidden_history(const Call& call);
Json decide_history(const Call& call);

Json keep_pdf(const Call& call);
Json start_fetching(const Call& call);
Json stop_fetching(const Call& call);
Json fetch_status(const Call& call);

Json rerank(const Call& call);
Json recommend(const Call& call);
Json vote(const Call& call);
Json rule(const Call& call);
Json weights(const Call& call);
Json practice(const Call& call);
Json expertise(const Call& call);
Json trust(const Call& call);

Json create_pool(const Call& call);
Json invite(const Call& call);
Json inspect_invite(const Call& call);
Json join_pool(const Call& call);
Json listen(const Call& call);
Json sync(const Call& call);
Json list_pools(const Call& call);
Json list_members(const Call& call);
Json list_invitations(const Call& call);
Json revoke_invitation(const Call& call);
Json appoint(const Call& call);
Json remove_member(const Call& call);
Json unlink_device(const Call& call);
Json mute(const Call& call);
Json leave_pool(const Call& call);
Json open_pool(const Call& call);
Json agree(const Call& call);
Json doctor(const Call& call);

Json list_outbox(const Call& call);
Json add_to_outbox(const Call& call);
Json approve(const Call& call);
Json discard(const Call& call);
Json share(const Call& call);
Json list_ledger(const Call& call);
Json retract(const Call& call);

Json list_scope(const Call& call);
Json widen_scope(const Call& call);
Json narrow_scope(const Call& call);
Json propose_scope(const Call& call);

}  // namespace api
}  // namespace waymark
