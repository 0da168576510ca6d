// What a real newcomer's agent spends on joining, beside the signatures that it cannot avoid.
#include "lab/pools/crowd.hpp"
#include "lab/timing.hpp"
#include "schemas/records.pb.h"

namespace waymark::lab {
namespace {

struct Claim {
  PublicKey key{};
  std::string text;
  std::string signature;
};

double seconds_to_verify(std::span<const Claim> claims) {
  return cpu_seconds_of([&] {
    for (const Claim& claim : claims) {
      if (!verify(claim.key, claim.text, claim.signature)) throw std::logic_error("a signature is wrong");
    }
  });
}

}  // namespace

Json measure_intake(const GossipOptions& options) {
  Crowd crowd(options);
  std::vector<Claim> claims;
  const std::vector<Record> marks = crowd.marks(options.marks, options.days);
  store(*crowd.pool, marks);
  std::size_t bytes = 0;
  for (const Record& mark : marks) {
    wire::Record parts;
    parts.ParseFromString(mark.bytes);
    claims.push_back({mark.device, signed_text("record", crowd.pool->replica().pool(), parts.header()),
                      parts.signature()});
    bytes += mark.bytes.size();
  }
  crowd.serve();
  const Json invite = crowd.agent.call("pool.invite")["invite"];

  // Half before and half after, so that a slow spell of the machine falls on both sides.
  double baseline = seconds_to_verify(std::span(claims).first(claims.size() / 2));
  ThrowawayMember newcomer;
  Json joined;
  Json ranked;
  double wall = 0;
  const double door = cpu_seconds_of(
      [&] {
        wall = milliseconds_of([&] {
          joined = newcomer.call("pool.join", {{"invite", invite}});
          ranked = newcomer.call("rerank", crowd.workload.search());
        });
      },
      crowd.agent.call("status")["pid"]);
  const double spent = cpu_seconds(newcomer.call("status")["pid"]);
  baseline += seconds_to_verify(std::span(claims).subspan(claims.size() / 2));
  return {{"marks", joined["marks"]},
          {"members", joined["members"]},
          {"bytes_a_mark", bytes / marks.size()},
          {"results_with_reasons",
           std::ranges::count_if(ranked["results"],
                                 [](const Json& result) { return !result["reasons"].empty(); })},
          {"newcomer_cpu_s", rounded(spent)},
          {"signatures_cpu_s", rounded(baseline)},
          {"ratio", rounded(spent / baseline)},
          {"door_cpu_s", rounded(door)},
          {"wall_s", rounded(wall / 1000)}};
}

}  // namespace waymark::lab
