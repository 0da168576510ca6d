// Host names. An address as text is a "host" too, with IPv6 in brackets.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.hpp"
#include "os/ip_socket.hpp"

namespace waymark::os {

// Empty for a name.
std::optional<IpAddress> ip_of_host(const std::string& host);

// A few addresses of each family, IPv4 first. It may block for many seconds. Throws if there is none.
std::vector<std::string> look_up(const std::string& host);

// `look_up` on a thread of its own, which nothing ever waits for.
class Lookup {
 public:
  explicit Lookup(const std::string& host);

  // Readable once it is done.
  int get() const { return done_->get(); }
  bool done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  // Once, when it is done. Throws as `look_up` does.
  std::vector<std::string> take() { return result_.get(); }

 private:
  std::shared_ptr<Wakeup> done_ = std::make_shared<Wakeup>();
  std::future<std::vector<std::string>> result_;
};

}  // namespace waymark::os
