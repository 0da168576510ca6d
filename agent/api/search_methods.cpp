#include "api/methods.hpp"

namespace waymark::api {

Json search(const Call& /*call*/) { throw std::logic_error("unbuilt"); }
Json get_page(const Call& /*call*/) { throw std::logic_error("unbuilt"); }

}  // namespace waymark::api
