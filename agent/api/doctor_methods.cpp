#include "api/methods.hpp"

namespace waymark::api {

Json doctor(const Call& /*call*/) { throw std::logic_error("not built yet"); }

}  // namespace waymark::api
