#include "api/methods.hpp"

namespace waymark::api {

Json keep_pdf(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json start_fetching(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json stop_fetching(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json fetch_status(const Call& /*call*/) { throw std::logic_error("unbuilt"); }

}  // namespace waymark::api
