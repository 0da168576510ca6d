#include "doctor/check_json.hpp"

namespace waymark {

Json describe_checks(const Checks& checks) {
  constexpr std::array kStates{"ok", "warning", "failed"};
  return {{"checks", json_array(checks, [&](const Check& check) {
             Json json{{"subject", check.subject},
                       {"state", kStates.at(static_cast<std::size_t>(check.state))},
                       {"finding", check.finding}};
             if (!check.pool.empty()) json["pool"] = check.pool;
             if (!check.cure.empty()) json["cure"] = check.cure;
             return json;
           })}};
}

}  // namespace waymark
