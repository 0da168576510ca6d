#include "network/network.hpp"

#include <future>
#include <iostream>
#include <thread>

#include "network/node.hpp"
#include "os/descriptor.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kPauseAfterFault = 5s;
constexpr Millis kNetworkSettles = 300ms;  // An interface that comes up changes several things in a row.
constexpr Millis kBetweenRoutes = 10s;     // Routes that keep changing do not keep it dialling.
constexpr Millis kOverslept = 10s;  // A wait that ends this late was frozen, or in a paused virtual machine.
constexpr Millis kFirstTry =
    1s;  // How long a report waits for what an agent that has just started is trying.

Now now() {
  return {wall_clock(), std::chrono::floor<Millis>(std::chrono::steady_clock::now().time_since_epoch())};
}

// On the caller's thread, since it may take long.
std::string listening_host(const PoolSettings& settings) {
  if (!settings.listen) return "";
  const std::string& host = settings.listen->host;
  return settings.listen->wildcard() || os::ip_of_host(host) ? host : os::look_up(host).front();
}

}  // namespace

class Network::Loop {
 public:
  explicit Loop(SharedProfile& profile)
      : profile_(profile), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  // Runs `task` on the loop's thread, which holds the profile meanwhile, and waits for it.
  void with_node(Pool& pool, const std::function<void(Node&)>& task) {
    on_thread([&](Profile& profile) {
      task(nodes_.try_emplace(pool.id(), context_, pool, profile.random()).first->second);
    });
  }

  void close(Pool& pool) {
    on_thread([&](Profile& /*held*/) { nodes_.erase(pool.id()); });
  }

  void wake() const { wakeup_.signal(); }

 private:
  using Task = std::packaged_task<void(Profile&)>;

  void on_thread(const std::function<void(Profile&)>& work) {
    std::future<void> done;
    {
      const std::scoped_lock lock(tasks_turn_);
      done = tasks_.emplace_back(work).get_future();
    }
    wake();
    done.get();
  }

  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) {
      try {
        const Millis due = step(*profile_.lock());
        wait_until(due);
      } catch (const std::exception& error) {
        std::cerr << "gossip: " << error.what() << '\n';
        wait_until(now().steady + kPauseAfterFault);
      }
    }
  }

  Millis step(Profile& profile) {
    wakeup_.clear();
    follow_network();
    for (Task& task : take_tasks()) task(profile);
    doorman_.answer_one([&](const std::string& domain, const CurveKey& key) {
      return std::ranges::any_of(nodes_, [&](auto& entry) {
        return entry.second.reception().domain() == domain &&
               may_connect(entry.second.pool(), key, wall_clock());
      });
    });
    for (auto& [id, node] : nodes_) node.receive(now());
    profile.absorb();
    // Trust waits for the end of a transfer, but a member who never ends one cannot put it off for ever.
    const bool busy = std::ranges::any_of(nodes_, [](auto& entry) { return entry.second.gossip().busy(); });
    if (!busy || now().steady >= next_settle_) {
      profile.settle();
      next_settle_ = now().steady + 2s;
    }
    Millis due = adapt_at_;
    for (auto& [id, node] : nodes_) due = std::min(due, node.tick(now()));
    return due;
  }

  void note(os::NetworkChange change) {
    if (change == os::NetworkChange::none) return;
    change_ = std::max(change_, change);
    adapt_at_ = std::min(adapt_at_, now().steady + kNetworkSettles);
  }

  void follow_network() {
    if (now().steady >= routes_at_ && watch_.take_routes()) {
      routes_at_ = now().steady + kBetweenRoutes;
      for (auto& [id, node] : nodes_) node.gossip().links().end_pauses(now().steady);
    }
    note(watch_.take());
    if (now().steady < adapt_at_) return;
    adapt_at_ = Millis::max();
    const os::NetworkChange change = std::exchange(change_, os::NetworkChange::none);
    for (auto& [id, node] : nodes_) node.adapt(change, now().steady);
  }

  std::vector<Task> take_tasks() {
    const std::scoped_lock lock(tasks_turn_);
    return std::exchange(tasks_, {});
  }

  void wait_until(Millis due) {
    PollItems items;
    watch(wakeup_.get(), items);
    for (const int descriptor : watch_.descriptors()) watch(descriptor, items);
    doorman_.watch(items);
    for (auto& [id, node] : nodes_) node.watch(items);
    const Millis start = now().steady;
    if (start < routes_at_) {
      due = std::min(due, routes_at_);
    } else {
      watch(watch_.routes(), items);
    }
    due = std::max(due, start);
    // An interrupted wait only makes for an early step.
    zmq_poll(items.data(), static_cast<int>(items.size()), due == Millis::max() ? -1 : (due - start).count());
    if (now().steady - kOverslept > due) note(os::NetworkChange::lost);
  }

  SharedProfile& profile_;
  zmq::context_t context_;
  Doorman doorman_{context_};
  std::map<PoolId, Node> nodes_;
  Millis next_settle_{};
  os::NetworkWatch watch_;
  os::NetworkChange change_ = os::NetworkChange::none;
  Millis adapt_at_ = Millis::max();
  Millis routes_at_{};  // Until then, changes of routes wait.
  os::Wakeup wakeup_;
  std::mutex tasks_turn_;
  std::vector<Task> tasks_;
  std::jthread thread_;  // Last, so that it starts after the rest and stops before.
};

Network::Network(SharedProfile& profile) : profile_(profile) {
  const std::vector<Pool*> pools = profile.lock()->memberships();
  for (Pool* pool : pools) loop().with_node(*pool, [](Node& /*started*/) {});
}

Network::~Network() = default;

Network::Loop& Network::loop() {
  const std::scoped_lock lock(starting_);
  if (!loop_) loop_ = std::make_unique<Loop>(profile_);
  return *loop_;
}

PoolSettings Network::open(Pool& pool, PoolSettings settings) {
  const std::string host = listening_host(settings);
  loop().with_node(pool, [&](Node& node) {
    node.reception().begin_move(settings, host);
    node.reception().end_move();
  });
  return settings;
}

void Network::move(Pool& pool, PoolSettings settings) {
  const std::string host = listening_host(settings);
  std::exception_ptr failure;
  try {
    loop().with_node(pool, [&](Node& node) {
      node.reception().begin_move(settings, host);
      pool.save(settings);
      pool.announce(wall_clock());
    });
    sync(pool);
  } catch (...) {
    failure = std::current_exception();
  }
  loop().with_node(pool, [](Node& node) { node.reception().end_move(); });
  if (failure) std::rethrow_exception(failure);
  // On the same port, the new socket has to wait for the old one to let go.
  for (int tries = 0; tries < 20 && !problem(pool).empty(); ++tries) std::this_thread::sleep_for(10ms);
}

void Network::close(Pool& pool) { loop().close(pool); }

Reachability Network::reachability(Pool& pool) {
  const bool several = profile_.lock()->memberships().size() > 1;
  std::optional<Reachability> found;
  for (const Millis deadline = now().steady + kFirstTry;; std::this_thread::sleep_for(10ms)) {
    loop().with_node(pool, [&](Node& node) {
      node.tick(now());
      const bool undecided = node.reception().undecided() || node.undecided();
      if (!undecided || now().steady > deadline) found = node.reachability();
      if (found && several) found->name = pool.settings().name;
    });
    if (found) return *std::move(found);
  }
}

std::string Network::problem(Pool& pool) { return reachability(pool).problem; }

SyncReport Network::sync(Pool& pool) {
  const auto report = std::make_shared<std::promise<SyncReport>>();
  std::future<SyncReport> finished = report->get_future();
  loop().with_node(pool, [&](Node& node) {
    node.gossip().sync(now(), [report](SyncReport done) { report->set_value(std::move(done)); });
  });
  finished.wait();
  profile_.lock()->settle();
  return finished.get();
}

void Network::wake() { loop().wake(); }

}  // namespace waymark
