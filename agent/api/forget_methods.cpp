#include "api/methods.hpp"

namespace waymark::api {

Json forget(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json retention(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json history_deleted(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json history_cleared(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json hidden_history(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json decide_history(const Call& /*call*/) { throw std::logic_error("unbuilt"); }

}  // namespace waymark::api
