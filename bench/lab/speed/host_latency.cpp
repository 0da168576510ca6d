#include "lab/speed/host_latency.hpp"

#include <future>
#include <thread>

#include "client/throwaway.hpp"
#include "lab/data_set.hpp"
#include "lab/speed/corpus.hpp"
#include "lab/speed/queries.hpp"
#include "lab/speed/spool.hpp"
#include "lab/timing.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kSettling{20};
constexpr std::chrono::seconds kWatching{10};
constexpr std::chrono::milliseconds kBetweenSearches{2};

// The first `pages` go to one file, and the rest to the other.
void write_pages(const fs::path& spool, std::size_t pages, const fs::path& first, const fs::path& second) {
  std::array files{create_file(first), create_file(second)};
  std::size_t count = 0;
  each_spooled_page(spool, [&](const CorpusPage& page) {
    files[count++ < pages ? 0 : 1] << to_text({{"url", page.url}, {"title", page.title}, {"text", page.text}})
                                   << '\n';
  });
}

double time_one(ThrowawayMember& me, const Json& params) {
  const std::string request = Rpc::request("search", params);
  std::string reply;
  const double time = milliseconds_of([&] { reply = me.host().exchange(request); });
  if (!Json::parse(reply).contains("result")) throw std::runtime_error("a search failed: " + reply);
  return time;
}

// The sum of a field of Linux's status files.
std::int64_t status_field(const fs::path& status, std::string_view name) {
  std::ifstream file(status);
  std::int64_t sum = 0;
  for (std::string word; file >> word;) {
    if (std::int64_t value = 0; word.ends_with(name) && file >> value) sum += value;
  }
  return sum;
}

Json watch_idle(ThrowawayMember& me) {
  const fs::path process = "/proc/" + me.call("status")["pid"].dump();
  const auto switches = [&] {
    std::int64_t sum = 0;
    for (const fs::directory_entry& task : fs::directory_iterator(process / "task"))
      sum += status_field(task.path() / "status", "ctxt_switches:");
    return sum;
  };
  std::this_thread::sleep_for(kSettling);
  const std::int64_t before = switches();
  std::this_thread::sleep_for(kWatching);
  const auto megabytes = [&](std::string_view field) {
    return static_cast<double>(status_field(process / "smaps_rollup", field)) / 1024;
  };
  return {{"anonymous_mb", rounded(megabytes("Anonymous:"))},
          {"private_mb", rounded(megabytes("Private_Clean:") + megabytes("Private_Dirty:"))},
          {"wakeups", switches() - before}};
}

}  // namespace

Json host_latency(const SearchSpeedOptions& options) {
  ThrowawayMember me;
  const Corpus corpus = find_corpus(options.corpus);
  const std::size_t all = options.pages + options.pages / 2;
  const fs::path spool = spool_corpus(corpus, all, options.seed, me.folder());
  const std::vector<SpeedQuery> queries = choose_queries(corpus.game_queries, spool, all, options.seed);
  const fs::path first = me.folder() / "first.jsonl";
  const fs::path second = me.folder() / "second.jsonl";
  write_pages(spool, options.pages, first, second);

  Json figures;
  figures["import_s"] =
      rounded(milliseconds_of([&] { me.call("import", {{"path", first.string()}}); }) / 1000);
  figures["idle_after_import"] = watch_idle(me);

  std::vector<double> whole;
  std::vector<double> typing;
  whole.reserve(queries.size());
  typing.reserve(queries.size());
  for (const SpeedQuery& query : queries) whole.push_back(time_one(me, {{"query", query.text}}));
  for (const SpeedQuery& query : queries) {
    typing.push_back(time_one(
        me, {{"query", query.text.substr(0, 1 + typing.size() % query.text.size())}, {"prefix", true}}));
  }
  figures["at_rest"] = summarize(whole);
  figures["typing"] = summarize(typing);

  auto importing = std::async(std::launch::async, [&] {
    Rpc::through_host(me.folder()).call("import", {{"path", second.string()}});
  });
  std::vector<double> busy;
  do {
    busy.push_back(time_one(me, {{"query", queries[busy.size() % queries.size()].text}}));
  } while (importing.wait_for(kBetweenSearches) != std::future_status::ready);
  importing.get();
  figures["during_import"] = summarize(busy);
  figures["during_import"]["searches"] = busy.size();
  figures["idle_at_end"] = watch_idle(me);

  me.stop();
  figures["first_search_after_start_ms"] =
      rounded(milliseconds_of([&] { time_one(me, {{"query", queries.front().text}}); }));
  return figures;
}

}  // namespace waymark::lab
