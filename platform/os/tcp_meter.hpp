// Counts what arrives on TCP connections that a library owns, and can cut them. The library may close a
// descriptor at any moment, and its number may be used again: a connection is known by the system's cookie.
#pragma once

#include <cstdint>
#include <map>

#include "os/descriptor.hpp"

namespace waymark::os {

class TcpMeter {
 public:
  TcpMeter();

  // Readable when something has arrived on a connection, even if its owner has read that already.
  int get() const { return arrivals_.get(); }

  void add(int connection);
  void remove(int connection) { connections_.erase(connection); }
  // Starts its count again.
  void reset(int connection);

  // Cuts each connection that has counted more than `limit` bytes.
  void enforce(std::uint64_t limit);
  // The owner sees the connection end.
  void cut(int connection) const;

 private:
  struct Connection {
    std::uint64_t cookie = 0;
    std::uint64_t start = 0;
  };

  Descriptor arrivals_;
  std::map<int, Connection> connections_;
};

}  // namespace waymark::os
