#include <catch2/catch.hpp>
#include <thread>

#include "daemon/fair_mutex.hpp"
#include "doctor/pool_checks.hpp"
#include "gossip/backoff.hpp"
#include "gossip/messages.hpp"
#include "network/addresses.hpp"
#include "network/beacon.hpp"
#include "network/sockets.hpp"
#include "os/lookup.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

os::IpAddress ip(const std::string& host) { return os::ip_of_host(host).value_or(os::IpAddress()); }

TEST_CASE("a beacon counts once, from its own address, in its own time, and from a member") {
  const Random random = seeded_random(1);
  const SigningKey asker(draw<32>(random));
  const SigningKey hearer(draw<32>(random));
  const PoolKey pool = draw<32>(random);
  const Instant now{20000 * 24h};
  const os::IpAddress from = ip("192.168.1.5");
  const auto member = [](const PublicKey& /*device*/) { return true; };
  Beacons sender(pool, asker, random);
  Beacons receiver(pool, hearer, random);
  Beacon question;
  question.seek(3, hearer.public_key());
  const std::string bytes = sender.seal(question, from, now);

  CHECK(!receiver.open(bytes, ip("192.168.1.6"), now, member));
  CHECK(!receiver.open(bytes, from, now + 121s, member));
  CHECK(!receiver.open(bytes, from, now - 121s, member));
  CHECK(!receiver.open(bytes, from, now, [](const PublicKey& /*device*/) { return false; }));
  CHECK(!sender.open(bytes, from, now, member));
  CHECK(!Beacons(draw<32>(random), hearer, random).open(bytes, from, now, member));
  CHECK(!receiver.open(bytes + 'x', from, now, member));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 1;
    CHECK(!receiver.open(damaged, from, now, member));
    CHECK(!receiver.open(bytes.substr(0, at), from, now, member));
  }

  const Beacon heard = receiver.open(bytes, from, now - 119s, member).value_or(Beacon());
  CHECK(heard.device == asker.public_key());
  CHECK(heard.seeks(hearer.public_key()));
  CHECK(!heard.seeks(asker.public_key()));
  CHECK(!receiver.open(bytes, from, now + 119s, member));

  const std::string answer = receiver.seal({.port = 7470}, from, now);
  CHECK(answer.size() == bytes.size());
  CHECK(sender.open(answer, from, now, member).value_or(Beacon()).port == 7470);
}

TEST_CASE("an address is judged by its looks") {
  const auto [host, span, leased] = GENERATE(table<std::string, Span, bool>({
      {"127.0.0.2", Span::machine, false},
      {"[::1]", Span::machine, false},
      {"localhost", Span::machine, false},
      {"172.20.0.1", Span::lan, true},
      {"[fd00::1]", Span::lan, true},
      {"desk.local", Span::lan, false},
      {"100.100.0.1", Span::carrier, true},
      {"100.128.0.1", Span::internet, false},
      {"[2a00::1]", Span::ipv6, false},
      {"pool.example.org", Span::internet, false},
  }));
  CAPTURE(host);
  CHECK(span_of(Address{host, 1}) == span);
  CHECK(is_private({host, 1}) == leased);
}

TEST_CASE("a card has room for both families, however many bridges the machine has") {
  std::vector<os::LocalAddress> local;
  for (const std::string host : {"172.17.0.1", "172.18.0.1", "172.19.0.1", "172.20.0.1", "172.21.0.1",
                                 "192.168.1.5", "11.0.0.1", "[fd00::1]", "[2a00::1]", "[fe80::1%eth0]"}) {
    local.push_back(
        {.host = host, .ip = ip(host), .link_local = host[2] == 'e', .for_guests = host.starts_with("172")});
  }
  const auto hosts = [&](const char* listen) {
    std::string text;
    for (const Address& address : choose_addresses({listen, 1}, local)) text += address.host + ' ';
    return text;
  };
  const std::string chosen = hosts("*");
  CHECK(chosen == "11.0.0.1 192.168.1.5 172.17.0.1 172.18.0.1 [2a00::1] [fd00::1] ");
  CHECK_THAT(hosts("0.0.0.0"), !Contains("["));
  std::ranges::reverse(local);
  CHECK(hosts("*") == chosen);
}

TEST_CASE("pauses double up to their limit, and differ between members") {
  const Random random = seeded_random(2);
  Backoff one;
  Backoff other;
  int alike = 0;
  for (int failures = 0; failures < 100; ++failures) {
    const Millis middle = std::min<Millis>(1s * (1 << std::min(failures, 20)), kLongestPause);
    const Millis pause = one.next(kLongestPause, random);
    CHECK(pause >= middle / 2);
    CHECK(pause < middle * 3 / 2);
    alike += pause == other.next(kLongestPause, random) ? 1 : 0;
  }
  CHECK(alike == 0);
  CHECK(one.next(kLongestPauseAlone, random) < kLongestPauseAlone * 3 / 2);
}

TEST_CASE("advice fits the pool as a whole") {
  const auto advice = [](const char* own, const char* others) {
    Reachability pool{.active = true};
    if (own != nullptr) pool = {.active = true, .listen = Address{"*", 7000}, .addresses = {{own, 7000}}};
    if (others != nullptr)
      pool.contacts.push_back({{.peer = {.addresses = {{others, 1}}}, .connected = true}});
    const Check check = check_pool(pool).at(0);
    return check.state == Check::State::ok ? "" : check.finding + check.cure;
  };
  CHECK_THAT(advice("192.168.1.5", nullptr), Contains("--address YOUR-PUBLIC-HOST:7000"));
  CHECK_THAT(advice("192.168.1.5", "192.168.1.6"), Contains("Only members on this LAN"));
  CHECK_THAT(advice("100.70.0.1", nullptr), Contains("always-on") && !Contains("--address"));
  CHECK_THAT(advice("100.70.0.1", nullptr), Contains("pool create") && Contains("join it from here"));
  CHECK_THAT(advice("100.70.0.1", "100.70.0.2"), Contains("ssh -R 7471:127.0.0.1:7000"));
  CHECK_THAT(advice("127.0.0.1", "pool.example.org"), Contains("Nobody on another machine"));
  CHECK_THAT(advice("127.0.0.1", nullptr), Contains("no network"));
  CHECK_THAT(advice(nullptr, nullptr), Contains("No member listens"));
  CHECK(advice("192.168.1.5", "pool.example.org").empty());
  CHECK(advice(nullptr, "192.168.1.6").empty());
}

TEST_CASE("doctor tells of another protocol, and of a wrong clock") {
  Reach reach{.peer = {.name = "desk", .addresses = {{"11.0.0.1", 1}}}, .clock = std::chrono::days(-30)};
  wire::Message later;
  later.set_protocol(1000);
  try {
    decode(later.SerializeAsString());
  } catch (const std::invalid_argument& error) {
    reach.problem = error.what();
  }
  const Checks checks = check_contacts({.active = true, .contacts = {{reach}}});
  REQUIRE(checks.size() == 2);
  CHECK_THAT(checks[0].cure, Contains("Upgrade"));
  CHECK(checks[1].finding == "The clock of desk is 30 days behind this one.");
}

TEST_CASE("doctor does not blame a member for this machine's full disk") {
  const Reach reach{.peer = {.name = "desk", .addresses = {{"11.0.0.1", 1}}},
                    .problem = std::string(kOwnFault)};
  const Reachability pool{.active = true, .contacts = {{reach}}};
  CHECK_THAT(check_contacts(pool).at(0).finding, Contains("desk answers, but this machine"));
  CHECK_THAT(check_pool(pool).at(1).cure, Contains("this machine's disk"));
}

TEST_CASE("a listener cuts the oldest of one key's many connections, and no other key's") {
  const Random random = seeded_random(4);
  const SigningKey server(draw<32>(random));
  const SigningKey member(draw<32>(random));
  const SigningKey invitation(draw<32>(random));
  zmq::context_t context;
  Doorman doorman(context);
  Listener listener(context, server, "pool", {"127.0.0.1", 0});
  std::vector<CallerId> callers;
  const auto serve_until = [&](const std::function<bool()>& done) {
    for (const auto deadline = std::chrono::steady_clock::now() + 60s; !done();) {
      REQUIRE(std::chrono::steady_clock::now() < deadline);
      PollItems items;
      doorman.watch(items);
      listener.watch(items);
      zmq::poll(items, 10ms);
      doorman.answer_one([](const std::string& /*domain*/, const CurveKey& /*key*/) { return true; });
      if (const std::optional<Listener::Call> call = listener.next_call()) callers.push_back(call->caller);
    }
  };
  std::vector<zmq::socket_t> sockets;
  const auto call = [&](const SigningKey& key) {
    zmq::socket_t& socket = sockets.emplace_back(make_socket(context, zmq::socket_type::dealer));
    socket.set(zmq::sockopt::curve_secretkey, view(key.curve_secret()));
    socket.set(zmq::sockopt::curve_publickey, view(curve_key(key.public_key()).value_or(CurveKey())));
    socket.set(zmq::sockopt::curve_serverkey, view(curve_key(server.public_key()).value_or(CurveKey())));
    socket.set(zmq::sockopt::reconnect_ivl, -1);
    socket.connect("tcp://" + listener.address().text());
    socket.send(zmq::str_buffer("hello"));
    serve_until([&] { return callers.size() == sockets.size(); });
  };
  call(member);
  for (int count = 0; count < 4 + 64 + 1; ++count) call(invitation);

  serve_until([&] { return !listener.reply(callers[1], ""); });
  callers.erase(callers.begin() + 1);
  for (const CallerId& caller : callers) CHECK(listener.reply(caller, ""));
}

TEST_CASE("a listener cuts off a message of endless frames, and takes any number of whole ones") {
  const Random random = seeded_random(3);
  const SigningKey server(draw<32>(random));
  const SigningKey client(draw<32>(random));
  zmq::context_t context;
  Doorman doorman(context);
  Listener listener(context, server, "pool", {"127.0.0.1", 0});
  CurveSocket caller(context, zmq::socket_type::dealer, client.curve_secret(), "127.0.0.1");
  caller.get().set(zmq::sockopt::curve_publickey, view(curve_key(client.public_key()).value_or(CurveKey())));
  caller.get().set(zmq::sockopt::curve_serverkey, view(curve_key(server.public_key()).value_or(CurveKey())));
  caller.get().connect("tcp://" + listener.address().text());

  int calls = 0;
  // Only the listener's own sockets end a wait, as in the agent.
  const auto serve_until = [&](const std::function<bool()>& done) {
    for (const auto deadline = std::chrono::steady_clock::now() + 60s; !done();) {
      REQUIRE(std::chrono::steady_clock::now() < deadline);
      PollItems items;
      doorman.watch(items);
      listener.watch(items);
      zmq::poll(items, 60s);
      doorman.answer_one([](const std::string& /*domain*/, const CurveKey& /*key*/) { return true; });
      calls += listener.next_call() ? 1 : 0;
    }
  };
  zmq::message_t frame(std::string(kMaxMessageBytes / 2, 'x'));
  const auto send = [&](zmq::send_flags flags) {
    zmq::message_t same;
    same.copy(frame);
    caller.get().send(same, flags);
  };
  for (int sent = 1; sent <= 20; ++sent) {
    send(zmq::send_flags::none);
    serve_until([&] { return calls == sent; });
  }
  REQUIRE(listener.callers().size() == 1);

  for (int count = 0; count < 500; ++count) send(zmq::send_flags::sndmore);
  send(zmq::send_flags::none);
  serve_until([&] { return listener.callers().empty(); });
  CHECK(calls == 20);
}

TEST_CASE("a thread that never rests lets the others have their turns") {
  FairMutex mutex;
  int turns = 0;
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const std::scoped_lock lock(mutex);
      ++turns;
      std::this_thread::sleep_for(2ms);
    }
  });
  std::vector<int> waits;
  for (int last = 0; waits.size() < 41;) {
    const std::scoped_lock lock(mutex);
    if (turns > last) waits.push_back(turns - last);
    last = turns;
  }
  std::ranges::sort(waits);
  CHECK(waits[waits.size() / 2] <= 2);
}

}  // namespace
}  // namespace waymark
