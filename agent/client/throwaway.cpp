#include "client/throwaway.hpp"

#include <iostream>

#include "os/process.hpp"

namespace waymark {

ThrowawayMember::ThrowawayMember() : folder_(os::make_temporary_folder("waymark-")) {}

ThrowawayMember::~ThrowawayMember() {
  try {
    stop();
  } catch (const std::exception& error) {
    std::cerr << "waymark: " << error.what() << '\n';
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Rpc& ThrowawayMember::host() {
  if (!host_) host_.emplace(Rpc::through_host(folder_));
  return *host_;
}

void ThrowawayMember::stop() {
  if (std::optional<Rpc> host = std::exchange(host_, std::nullopt)) host->stop_agent();
}

}  // namespace waymark
