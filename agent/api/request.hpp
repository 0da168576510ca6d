// One JSON-RPC 2.0 message: a call, a notification or a batch.
#pragma once

#include <optional>
#include <string>

#include "api/json.hpp"
#include "daemon/agent.hpp"
#include "text/json.hpp"

namespace waymark {

class Request {
 public:
  explicit Request(std::string_view text);
  // One that could not be read.
  static Request broken(const std::string& problem);

  // Whether it reads memory only, and somebody is waiting on it.
  bool urgent(const Agent& agent) const;

  // The reply; empty for a notification. Every failure becomes a JSON-RPC error.
  std::string answer(Agent& agent, Client& client) const;

  // An error in place of that reply.
  std::string refuse(const std::string& problem) const;

 private:
  Request() = default;
  std::optional<JsonValue> member(std::string_view key) const;

  std::optional<JsonDocument> document_;
  std::string failure_;  // The reply, if there is no document.
};

// A message from the agent that answers no request.
std::string notification(std::string_view method, const Json& params);
bool is_notification(std::string_view message);

}  // namespace waymark
