// How soon a new mark reaches every member of a simulated pool, and how often its body is sent.
#include "gossip/answer.hpp"
#include "lab/local_pool.hpp"
#include "lab/pools/benchmarks.hpp"
#include "lab/pools/swarm.hpp"
#include "lab/workload.hpp"

namespace waymark::lab {
namespace {

using namespace std::chrono_literals;
using Node = Swarm::Node;

constexpr int kTrials = 50;

class Trials {
 public:
  explicit Trials(const GossipOptions& options)
      : workload_(options.logs, options.seed), swarm_(options.seed) {
    Node& founder = swarm_.nodes.front();
    while (swarm_.nodes.size() < options.members) swarm_.add(founder, true);
    // Far less work than letting each card spread by itself.
    for (int pass = 0; pass < 2; ++pass) {
      for (const Node& node : swarm_.nodes) {
        if (&node != &founder) exchange(node.replica(), founder.replica());
      }
    }
    swarm_.most_delay = 50ms;
    swarm_.tap = [this](const Node& /*from*/, const Node& /*to*/, std::string_view bytes) { count(bytes); };
    settle();
  }

  // In a round every member leads one exchange with another, chosen at random. All go on at once, a message
  // at a time, so a mark makes one hop a round and several members can send it to the same one.
  Json in_rounds() {
    return repeat("rounds", [&] {
      int rounds = 0;
      for (; !has_spread(); ++rounds) round();
      return rounds;
    });
  }

  // As agents do it, with News over the few links that each keeps open.
  Json with_news(std::size_t listeners) {
    for (Node& node : swarm_.nodes) {
      if (node.index < listeners || !std::exchange(node.listens, false)) continue;
      swarm_.break_connections(node);
      node.pool->set_addresses({});
      node.pool->announce(swarm_.wall());
    }
    settle();
    return repeat("seconds", [&] {
      const Millis start = swarm_.clock();
      swarm_.run(1h, [&] { return has_spread(); });
      const Millis taken = swarm_.clock() - start;
      swarm_.run(10s);
      return seconds_of(taken);
    });
  }

 private:
  void settle() {
    for (int minute = 0; minute < 2 || !swarm_.converged(); ++minute) {
      if (minute == 60) throw std::logic_error("the simulated pool did not converge");
      swarm_.run(1min);
    }
  }

  void count(std::string_view message) {
    copies_ += static_cast<int>(!mark_.bytes.empty() && message.find(mark_.bytes) != std::string_view::npos);
  }

  bool has_spread() {
    while (reached_ < swarm_.nodes.size() && swarm_.nodes[reached_].replica().has(mark_.key)) ++reached_;
    return reached_ == swarm_.nodes.size();
  }

  void round() {
    struct Pair {
      Exchange exchange;
      Meeting other;
      std::optional<wire::Message> message;
    };
    Traffic traffic;
    const Day today = day_of(swarm_.wall());
    std::list<Pair> pairs;
    for (const Node& node : swarm_.nodes) {
      const std::size_t size = swarm_.nodes.size();
      const Node& other = swarm_.nodes[(node.index + 1 + workload_.below(size - 1)) % size];
      pairs.push_back({Exchange({node.replica(), other.device, today, traffic}),
                       {other.replica(), node.device, today, traffic}});
    }
    while (!pairs.empty()) {
      pairs.remove_if([](Pair& pair) { return !(pair.message = pair.exchange.next()); });
      for (Pair& pair : pairs) {
        const wire::Message request = pair.message.value_or(wire::Message());
        pair.message = answer(pair.other, request);
        count(encode(request) + encode(*pair.message));
      }
      for (Pair& pair : pairs) pair.exchange.take(pair.message.value_or(wire::Message()));
    }
  }

  Json repeat(const std::string& unit, const std::function<double()>& spread) {
    double total = 0;
    double longest = 0;
    int all_copies = 0;
    int most_copies = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      Pool& author = *swarm_.nodes[workload_.below(swarm_.nodes.size())].pool;
      mark_ = author.seal_mark(workload_.mark(), day_of(swarm_.wall()), swarm_.wall());
      author.publish({mark_});
      reached_ = 0;
      copies_ = 0;
      const double taken = spread();
      total += taken;
      longest = std::max(longest, taken);
      all_copies += copies_;
      most_copies = std::max(most_copies, copies_);
    }
    const auto others = static_cast<double>(swarm_.nodes.size() - 1);
    return {{"mean_" + unit, rounded(total / kTrials)},
            {"most_" + unit, rounded(longest)},
            {"mean_copies", rounded(all_copies / others / kTrials)},
            {"most_copies", rounded(most_copies / others)}};
  }

  Workload workload_;
  Swarm swarm_;
  Record mark_;
  std::size_t reached_ = 0;  // All members before this one have it.
  int copies_ = 0;
};

}  // namespace

Json measure_spread(const GossipOptions& options) {
  Trials trials(options);
  Json figures{{"members", options.members}, {"in_rounds", trials.in_rounds()}};
  for (const std::size_t listeners :
       {options.members, std::min<std::size_t>(options.members - 1, 5), std::size_t{1}})
    figures["with_news_by_listeners"][std::to_string(listeners)] = trials.with_news(listeners);
  return figures;
}

}  // namespace waymark::lab
