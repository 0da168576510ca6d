// The processor time of what touches a whole roster, or most of a replica, at once.
#include "lab/local_pool.hpp"
#include "lab/pools/crowd.hpp"
#include "lab/timing.hpp"
#include "pool/administration.hpp"

namespace waymark::lab {
namespace {

// Until ranking has followed.
template <class Work>
double milliseconds_to(Profile& profile, Work work) {
  profile.absorb();
  profile.settle();
  const double seconds = cpu_seconds_of([&] {
    work();
    profile.absorb();
    profile.settle();
  });
  return std::round(seconds * 1e4) / 10;
}

}  // namespace

Json measure_roster(const GossipOptions& options) {
  Crowd crowd(options);
  Json figures{{"members", crowd.pool->roster().size()}};
  Profile newcomer("", system_random());
  figures["join_ms"] =
      milliseconds_to(newcomer, [&] { join_pool(*crowd.pool, newcomer, "newcomer", crowd.now); });
  const Record card = crowd.seal(0, Card{2, "renamed"});
  figures["card_ms"] = milliseconds_to(*crowd.profile, [&] { crowd.pool->publish({card}); });
  figures["start_ms"] = milliseconds_to(
      newcomer, [&] { const Profile again(crowd.agent.folder() / "waymark.db", system_random()); });
  return figures;
}

Json measure_erasure(const GossipOptions& options) {
  Crowd crowd(options);
  Pool& pool = *crowd.pool;
  // One member made half of the marks.
  std::vector<Record> marks = crowd.marks(options.marks / 2, options.days, 1);
  std::ranges::move(crowd.marks(options.marks - marks.size(), options.days), std::back_inserter(marks));
  std::ranges::sort(marks, {}, &Record::key);
  store(pool, marks);
  const auto measure = [&](const std::function<void()>& work) {
    const auto given = [&] { return pool.replica().tree().keys(shelf_prefix(Shelf::content)).size(); };
    const std::size_t before = given();
    const double time = milliseconds_to(*crowd.profile, work);
    return Json{{"marks", before - given()}, {"ms", time}};
  };
  const auto remove_member = [&](std::size_t index) {
    remove(pool, plan_removal(pool, *pool.roster().member(crowd.member(index)), false, true, crowd.now),
           crowd.now);
  };
  const Day middle = marks[marks.size() / 2].by.expires;
  Json figures;
  figures["small_removal"] = measure([&] { remove_member(1); });
  figures["large_removal"] = measure([&] { remove_member(0); });
  figures["expiry"] = measure([&] { pool.replica().compare_clocks(middle, middle); });
  figures["opening"] = measure([&] { open_pool(pool, crowd.now); });
  return figures;
}

}  // namespace waymark::lab
