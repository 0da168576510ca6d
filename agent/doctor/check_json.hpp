#pragma once

#include "api/json.hpp"
#include "doctor/check.hpp"

namespace waymark {

// The result of the method `doctor`.
Json describe_checks(const Checks& checks);

}  // namespace waymark
