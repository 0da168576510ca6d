#include "lab/speed/search_speed.hpp"

#include <fmt/format.h>
#include <sys/times.h>
#include <unistd.h>

#include "lab/data_set.hpp"
#include "lab/speed/corpus.hpp"
#include "lab/speed/interruption.hpp"
#include "lab/speed/report.hpp"
#include "os/process.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = os::make_temporary_folder("waymark-speed-");
};

Engine engine_named(const std::string& name) {
  if (name == "waymark") return waymark_engine();
  if (name == "tantivy") return tantivy_engine();
  if (name == "xapian") return xapian_engine();
  if (name == "fts5") return fts5_engine();
  throw std::invalid_argument("there is no engine called " + name);
}

// Of this process and its finished children.
double processor_seconds() {
  tms used{};
  ::times(&used);
  return static_cast<double>(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
         static_cast<double>(::sysconf(_SC_CLK_TCK));
}

std::uintmax_t bytes_in(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  return bytes;
}

// A peer's figures are written once its index is whole, and then stand for it in later runs.
Json index_or_reuse(const std::string& name, const Engine& engine, const fs::path& spool,
                    const fs::path& folder) {
  const fs::path record = folder.string() + ".json";
  if (fs::exists(record) && fs::exists(folder)) {
    Json figures = Json::parse(std::ifstream(record));
    figures["reused"] = true;
    return figures;
  }
  fmt::print(stderr, "Indexing with {}\n", name);
  fs::remove(record);
  fs::remove_all(folder);
  fs::create_directory(folder);
  const double processor_start = processor_seconds();
  const auto start = std::chrono::steady_clock::now();
  engine.index(spool, folder);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  Json figures{{"index_s", rounded(took.count())},
               {"index_cpu_s", rounded(processor_seconds() - processor_start)},
               {"bytes", bytes_in(folder)},
               {"reused", false}};
  if (name != "waymark") create_file(record) << to_text(figures) << std::endl;
  return figures;
}

void write_times(const SearchSpeedOptions& options, const std::vector<SpeedQuery>& queries,
                 const std::vector<QueryTimes>& times) {
  std::ofstream file = create_file(options.times);
  for (std::size_t at = 0; at < queries.size(); ++at) {
    Json line{{"query", queries[at].text}, {"set", queries[at].set}, {"kind", queries[at].kind}};
    for (std::size_t engine = 0; engine < times.size(); ++engine) {
      const std::vector<Timing>& medians = times[engine].medians;
      if (at < medians.size())
        line[options.engines[engine]] = {{"ms", rounded(medians[at].ms)}, {"hits", medians[at].hits}};
    }
    file << to_text(line) << '\n';
  }
  file.close();
}

}  // namespace

Json search_speed(const SearchSpeedOptions& options) {
  std::map<std::string, Engine> engines;
  for (const std::string& name : options.engines) {
    if (!engines.emplace(name, engine_named(name)).second)
      throw std::invalid_argument(name + " is named twice");
  }
  defer_interruption();
  const ScratchFolder scratch;
  const Corpus corpus = find_corpus(options.corpus);
  const fs::path spool =
      spool_corpus(corpus, options.pages, options.seed, options.keep.empty() ? scratch.path : options.keep);
  const std::vector<SpeedQuery> queries =
      choose_queries(corpus.game_queries, spool, options.pages, options.seed);

  Json figures;
  std::vector<TimeQueries> opened;
  for (const std::string& name : options.engines) {
    const fs::path folder = spool.parent_path() / name;
    figures[name] = index_or_reuse(name, engines.at(name), spool, folder);
    opened.push_back(engines.at(name).open(folder));
  }
  fmt::print(stderr, "Timing {} queries\n", queries.size());
  const std::vector<QueryTimes> times = time_passes(opened, queries, options.passes, options.budget_seconds);
  for (std::size_t at = 0; at < times.size(); ++at)
    figures[options.engines[at]].update(summarize_times(times[at], queries));
  if (!options.times.empty()) write_times(options, queries, times);
  return figures;
}

}  // namespace waymark::lab
