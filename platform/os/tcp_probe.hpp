#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

#include "os/descriptor.hpp"

namespace waymark::os {

// Connects without blocking and sends nothing, to learn what the system says of an address.
class TcpProbe {
 public:
  TcpProbe(const std::string& host, std::uint16_t port);

  // Writable once there is a result.
  int get() const { return socket_.get(); }
  // No error if it connected.
  std::optional<std::error_code> result();

 private:
  Descriptor socket_;
  std::optional<std::error_code> result_;
};

}  // namespace waymark::os
