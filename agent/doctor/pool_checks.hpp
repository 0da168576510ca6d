// What a pool's reachability means, and how to mend it. Nobody outside the pool is asked, so an address is
// judged by its looks and by who has come through it.
#pragma once

#include "doctor/check.hpp"
#include "network/reachability.hpp"

namespace waymark {

// Whether others can dial this member, and whether this one is in touch with any.
Checks check_pool(const Reachability& pool);

// The way to each other device, and its clock.
Checks check_contacts(const Reachability& pool);

// Why a device that is not reachable is not.
std::string problem_with(const Contact& contact);

}  // namespace waymark
