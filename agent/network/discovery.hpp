// Finds members on the LAN whose addresses have changed, by multicast. It sends only to ask for a member who
// is missing, or to answer, and has sockets only while it may have to do either.
#pragma once

#include <set>

#include "gossip/backoff.hpp"
#include "gossip/transport.hpp"
#include "network/beacon.hpp"
#include "network/curve_socket.hpp"
#include "os/multicast.hpp"
#include "pool/pool.hpp"

namespace waymark {

class Discovery {
 public:
  struct Task {
    std::set<PublicKey> missing;
    bool alone = false;              // No member is connected.
    std::optional<Address> serving;  // The wildcard address to answer for.
  };
  struct Found {
    PublicKey device{};
    Address address;
  };

  Discovery(const Pool& pool, const Random& random);

  void assign(Task task, Millis now);
  // The machine's addresses have changed.
  void start_afresh();

  std::vector<Found> receive(Now now);
  // Returns when it is next due.
  Millis tick(Now now);
  void watch(PollItems& items) const;

 private:
  struct Channel {
    os::Multicast socket;
    Millis next_answer{};
  };

  void open_channels();
  void ask(Instant now);
  void hear(Channel& channel, const os::Multicast::Datagram& datagram, Now now, std::vector<Found>& found);

  const Pool& pool_;
  const Random& random_;
  Beacons beacons_;
  Task task_;
  bool open_ = false;
  std::vector<Channel> channels_;
  Backoff backoff_;
  Millis next_question_{};
  int allowance_ = 0;  // Of datagrams to read, until
  Millis next_allowance_{};
};

}  // namespace waymark
