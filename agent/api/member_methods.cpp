#include "api/methods.hpp"

namespace waymark::api {

Json list_invitations(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json revoke_invitation(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json appoint(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json remove_member(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json unlink_device(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json mute(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json leave_pool(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json open_pool(const Call& /*call*/) { throw std::logic_error("not built yet"); }
Json agree(const Call& /*call*/) { throw std::logic_error("not built yet"); }

}  // namespace waymark::api
