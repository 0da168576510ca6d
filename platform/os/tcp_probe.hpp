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
  enum class Until : std::uint8_t { connected, greeted };

  TcpProbe(const std::string& host, std::uint16_t port, Until until);

  Until until() const { return until_; }
  // Once there is a result it is writable, or for `greeted` readable.
  int get() const { return socket_.get(); }
  // No error if it got that far; `connection_reset` if the other end closed first.
  std::optional<std::error_code> result();

 private:
  Until until_;
  Descriptor socket_;
  std::optional<std::error_code> result_;
};

}  // namespace waymark::os
