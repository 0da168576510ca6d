#include "os/lookup.hpp"

#include <algorithm>
#include <thread>

#include "os/socket_address.hpp"

namespace waymark::os {

std::optional<IpAddress> ip_of_host(const std::string& host) {
  const std::string bare = host.starts_with('[') ? host.substr(1, host.find_first_of("%]") - 1) : host;
  return parse_ip_address(bare.c_str());
}

std::vector<std::string> look_up(const std::string& host) {
  constexpr std::size_t kEachFamily = 2;
  const std::vector<SocketAddress> found = find_addresses(host, 0, 0);
  std::vector<std::string> hosts;
  for (const int family : {AF_INET, AF_INET6}) {
    const std::size_t limit = hosts.size() + kEachFamily;
    for (const SocketAddress& address : found) {
      if (address.storage.ss_family != family || hosts.size() == limit) continue;
      if (std::string text = host_text(*address.get()); std::ranges::count(hosts, text) == 0) {
        hosts.push_back(std::move(text));
      }
    }
  }
  return hosts;
}

Lookup::Lookup(const std::string& host) {
  std::packaged_task<std::vector<std::string>()> task([host] { return look_up(host); });
  result_ = task.get_future();
  std::thread([task = std::move(task), done = done_]() mutable {
    task();
    done->signal();
  }).detach();
}

}  // namespace waymark::os
