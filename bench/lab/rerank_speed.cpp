#include "lab/rerank_speed.hpp"

#include <fmt/format.h>

#include "client/throwaway.hpp"
#include "daemon/shared_profile.hpp"
#include "lab/data_set.hpp"
#include "lab/fts_baseline.hpp"
#include "lab/local_pool.hpp"
#include "lab/timing.hpp"
#include "lab/workload.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMarksPerCommit = 20'000;
constexpr std::size_t kWarmUps = 200;
constexpr std::size_t kSearchesPerTurn = 2000;

void store_pool(const fs::path& home, const SpeedOptions& options, Workload& workload,
                FtsBaseline& baseline) {
  const Instant now = wall_clock();
  Profile profile(home / "waymark.db", seeded_random(0));
  Pool& pool = found_pool(profile, "me", now);
  std::vector<std::unique_ptr<Profile>> members;
  for (std::size_t index = 1; index <= options.members; ++index) {
    Profile& member = *members.emplace_back(std::make_unique<Profile>("", seeded_random(index)));
    exchange(join_pool(pool, member, fmt::format("member-{}", index), now).replica(), pool.replica());
  }
  std::vector<Record> records;
  for (std::size_t count = 0; count < options.marks; ++count) {
    const std::size_t author = workload.below(members.size());
    const Day day = day_of(now) - std::chrono::days(365 - 365 * count / options.marks);
    Mark mark = workload.mark();
    baseline.add(author, mark);
    records.push_back(members[author]->pool("").seal_mark(std::move(mark), day, now));
    if (records.size() == kMarksPerCommit || count + 1 == options.marks) pool.replica().add(records);
  }
  baseline.finish();
}

}  // namespace

Json rerank_speed(const SpeedOptions& options) {
  Workload workload(options.logs, options.seed);
  FtsBaseline baseline;
  ThrowawayMember me;
  store_pool(me.folder(), options, workload, baseline);
  std::vector<Json> searches(kWarmUps + options.searches);
  std::ranges::generate(searches, [&] { return workload.search(); });
  std::vector<std::string> requests(searches.size());
  std::ranges::transform(searches, requests.begin(),
                         [](const Json& search) { return Rpc::request("rerank", search); });

  const double start = milliseconds_of([&] { me.call("pool.list"); });
  std::vector<std::string> replies(requests.size());
  std::vector<double> our_times(searches.size());
  std::vector<double> their_times(searches.size());
  std::size_t fetched = 0;
  // The two take turns, so that a slow spell of the machine falls on both.
  for (std::size_t first = 0; first < searches.size(); first += kSearchesPerTurn) {
    const std::size_t end = std::min(first + kSearchesPerTurn, searches.size());
    for (std::size_t at = first; at < end; ++at) {
      our_times[at] = milliseconds_of([&] { replies[at] = me.host().exchange(requests[at]); });
    }
    for (std::size_t at = first; at < end; ++at) {
      const auto& query = searches[at]["query"].get_ref<const std::string&>();
      their_times[at] = milliseconds_of([&] { fetched += baseline.fetch(query); });
    }
  }
  const Json ours = summarize({our_times.begin() + kWarmUps, our_times.end()});
  const Json theirs = summarize({their_times.begin() + kWarmUps, their_times.end()});

  std::size_t explained = 0;
  for (const std::string& reply : replies) {
    const Json results = Json::parse(reply).at("result").at("results");
    explained +=
        std::ranges::count_if(results, [](const Json& result) { return !result["reasons"].empty(); });
  }
  Json ratio;
  for (const auto& [key, time] : ours.items()) {
    ratio[key.substr(0, key.find('_'))] =
        std::round(10 * theirs[key].get<double>() / time.get<double>()) / 10;
  }
  const Json stored = me.call("pool.list")["pools"][0];
  me.stop();
  if (!options.keep.empty()) {
    fs::create_directories(options.keep);
    fs::copy(me.folder(), options.keep / "profile");
    std::ofstream cases = create_file(options.keep / "cases.jsonl");
    for (const Json& search : searches) cases << to_text(search) << '\n';
  }
  const auto mean = [&](std::size_t total) {
    return rounded(static_cast<double>(total) / static_cast<double>(searches.size()));
  };
  return {{"marks", stored["marks"]},
          {"members", stored["members"]},
          {"log_queries", workload.log_size()},
          {"agent_start_ms", std::round(start)},
          {"results_with_reasons", mean(explained)},
          {"fts5_marks_fetched", mean(fetched)},
          {"waymark", ours},
          {"fts5", theirs},
          {"times_as_fast", std::move(ratio)}};
}

}  // namespace waymark::lab
