#pragma once

#include <string>

namespace waymark {

// A host as browsers write it (https://url.spec.whatwg.org/#host-parsing), less a final dot. Empty if they
// would refuse it, or if it has a character that no name in the DNS has. An IPv6 address is taken as checked.
std::string canonical_host(const std::string& host);

}  // namespace waymark
