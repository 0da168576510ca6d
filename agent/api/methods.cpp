#include "api/methods.hpp"

#include <algorithm>
#include <limits>

namespace waymark {
namespace {

constexpr Method kMethods[] = {
    {"rerank", api::rerank, true},
    {"status", api::status},
    {"stop", api::stop},
    {"settings", api::settings},
    {"pause", api::pause},
    {"resume", api::resume},
    {"sites.block", api::block_site},
    {"sites.unblock", api::unblock_site},
    {"events.record", api::record_events},
    {"import", api::import},
    {"import.find", api::find_imports},
    {"export", api::export_profile},
    {"sessions", api::sessions},
    {"search", api::search, true},
    {"pages.get", api::get_page},
    {"pages.pdf", api::keep_pdf},
    {"forget", api::forget},
    {"retention", api::retention},
    {"history.deleted", api::history_deleted},
    {"history.cleared", api::history_cleared},
    {"history.hidden", api::hidden_history},
    {"history.decide", api::decide_history},
    {"fetch.start", api::start_fetching},
    {"fetch.stop", api::stop_fetching},
    {"fetch.status", api::fetch_status},
    {"sessions.correct", api::correct_sessions},
    {"recommend", api::recommend},
    {"vote", api::vote},
    {"rule", api::rule},
    {"weights", api::weights},
    {"practice", api::practice},
    {"expertise", api::expertise},
    {"trust", api::trust},
    {"pool.create", api::create_pool},
    {"pool.invite", api::invite},
    {"pool.inspect", api::inspect_invite},
    {"pool.join", api::join_pool},
    {"pool.listen", api::listen},
    {"pool.sync", api::sync},
    {"pool.list", api::list_pools},
    {"pool.members", api::list_members},
    {"pool.invitations", api::list_invitations},
    {"pool.revoke", api::revoke_invitation},
    {"pool.admin", api::appoint},
    {"pool.remove", api::remove_member},
    {"pool.unlink", api::unlink_device},
    {"pool.mute", api::mute},
    {"pool.leave", api::leave_pool},
    {"pool.open", api::open_pool},
    {"pool.agree", api::agree},
    {"doctor", api::doctor},
    {"outbox.list", api::list_outbox},
    {"outbox.add", api::add_to_outbox},
    {"outbox.approve", api::approve},
    {"outbox.discard", api::discard},
    {"share", api::share},
    {"ledger.list", api::list_ledger},
    {"ledger.retract", api::retract},
    {"scope.list", api::list_scope},
    {"scope.add", api::widen_scope},
    {"scope.remove", api::narrow_scope},
    {"scope.propose", api::propose_scope},
};

}  // namespace

const Method* find_method(std::string_view name) {
  const Method* method = std::ranges::find(kMethods, name, &Method::name);
  return method == std::end(kMethods) ? nullptr : method;
}

std::size_t Call::offset() const {
  const std::optional<JsonValue> given = params.find("offset");
  return given ? given->integer(0) : 0;
}

bool Call::flag(std::string_view name) const {
  const std::optional<JsonValue> given = params.find(name);
  return given && given->boolean();
}

std::size_t Call::limit() const {
  const std::optional<JsonValue> given = params.find("limit");
  return given ? given->integer(1) : std::numeric_limits<std::int64_t>::max();
}

}  // namespace waymark
