// The bytes that an exchange with a real agent puts on its TCP connection.
#include <linux/tcp.h>
#include <netinet/in.h>

#include <thread>

#include "lab/local_pool.hpp"
#include "lab/pools/crowd.hpp"

namespace waymark::lab {
namespace {

// In both directions, as the kernel counts them, on the only connection of this process.
std::uint64_t tcp_bytes() {
  std::uint64_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    tcp_info info{};
    socklen_t size = sizeof info;
    if (getsockopt(std::stoi(entry.path().filename()), IPPROTO_TCP, TCP_INFO, &info, &size) == 0)
      bytes += info.tcpi_bytes_sent - info.tcpi_bytes_retrans + info.tcpi_bytes_received;
  }
  return bytes;
}

}  // namespace

Json measure_exchange(const GossipOptions& options) {
  Crowd crowd(options);
  Profile profile("", system_random());
  Pool& pool = join_pool(*crowd.pool, profile, "caller", crowd.now);
  {
    const std::vector<Record> marks = crowd.marks(options.marks, options.days);
    store(*crowd.pool, marks);
    store(pool, marks);
  }
  const Peer peer = crowd.serve();
  zmq::context_t context;
  Calls door = call(context, pool.device(), peer);
  const std::uint64_t handshake = tcp_bytes();

  const auto round = [&](const std::vector<Record>& fresh) {
    store(pool, fresh);
    const std::uint64_t before = tcp_bytes();
    Traffic traffic;
    Exchange exchange({pool.replica(), peer.device, day_of(crowd.now), traffic});
    int trips = 0;
    for (std::optional<wire::Message> request; (request = exchange.next()); ++trips)
      exchange.take(ask(door, *std::move(request)));
    wire::Message done;
    done.mutable_done();
    const std::uint64_t before_done = tcp_bytes();
    door.front().dial.send(encode(done));
    for (int wait = 0; wait < 5000 && tcp_bytes() == before_done; ++wait)
      std::this_thread::sleep_for(Millis(1));
    std::size_t own_bytes = 0;
    for (const Record& record : fresh) own_bytes += record.bytes.size();
    return Json{{"bytes", tcp_bytes() - before},
                {"of_records", own_bytes},
                {"moved", traffic.sent},
                {"round_trips", trips}};
  };
  // The first brings the cards.
  round({});
  round({});
  Json figures{{"handshake_bytes", handshake}, {"in_step", round({})}};
  for (std::size_t count = 1; count <= options.marks / 10; count *= 100) {
    figures["of_today"][std::to_string(count)] = round(crowd.marks(count, 1));
    figures["of_any_day"][std::to_string(count)] = round(crowd.marks(count, options.days));
  }
  return figures;
}

}  // namespace waymark::lab
