#pragma once

#include <optional>

#include "client/rpc.hpp"

namespace waymark {

// A temporary profile whose agent is reached through waymark-host. Both go when this does.
class ThrowawayMember {
 public:
  ThrowawayMember();
  ThrowawayMember(const ThrowawayMember&) = delete;
  ThrowawayMember& operator=(const ThrowawayMember&) = delete;
  ~ThrowawayMember();

  const std::filesystem::path& folder() const { return folder_; }

  // These start the host and the agent if they are not running.
  Rpc& host();
  Json call(const std::string& method, const Json& params = Json::object()) {
    return host().call(method, params);
  }

  void stop();

 private:
  std::filesystem::path folder_;
  std::optional<Rpc> host_;
};

}  // namespace waymark
