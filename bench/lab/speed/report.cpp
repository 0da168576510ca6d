#include "lab/speed/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace waymark::lab {
namespace {

Json summarize(std::vector<Timing> timings) {
  std::ranges::sort(timings, {}, &Timing::ms);
  const auto percentile = [&](std::size_t percent) {
    return rounded(timings[(timings.size() * percent + 99) / 100 - 1].ms);
  };
  Timing total;
  for (const Timing& timing : timings) total = {total.ms + timing.ms, total.hits + timing.hits};
  const auto count = static_cast<double>(timings.size());
  return {{"p50_ms", percentile(50)},
          {"p99_ms", percentile(99)},
          {"mean_ms", rounded(total.ms / count)},
          {"mean_hits", rounded(static_cast<double>(total.hits) / count)},
          {"queries", timings.size()}};
}

Json summarize_by(std::string SpeedQuery::* label, const QueryTimes& times,
                  std::span<const SpeedQuery> queries) {
  std::map<std::string, std::vector<Timing>> groups;
  for (std::size_t at = 0; at < times.medians.size(); ++at)
    groups[queries[at].*label].push_back(times.medians[at]);
  Json figures;
  for (const auto& [name, timings] : groups) figures[name] = summarize(timings);
  return figures;
}

// Empty if no engine has the figure.
std::string row(const Json& figures, const std::string& label, const std::string& pointer, double unit = 1) {
  const Json::json_pointer figure(pointer);
  double best = HUGE_VAL;
  for (const auto& [name, engine] : figures.items()) {
    if (name != "waymark") best = std::min(best, engine.value(figure, HUGE_VAL));
  }
  std::string line = fmt::format("{:<18}", label);
  bool any = false;
  for (const Json& engine : figures) {
    if (!engine.contains(figure)) {
      line += fmt::format("{:20}", "");
      continue;
    }
    any = true;
    const double value = engine[figure];
    const bool comparable = std::isfinite(best) && best > 0 && !pointer.ends_with("hits");
    line +=
        fmt::format("{:>11.3f}{:>9}", value / unit, comparable ? fmt::format("{:.2f}x", value / best) : "");
  }
  return any ? line + '\n' : "";
}

std::string time_rows(const Json& figures, const std::string& group, const std::string& pointer) {
  std::string rows;
  for (const char* figure : {"p50_ms", "p99_ms", "mean_ms", "mean_hits"})
    rows += row(figures, group + ' ' + figure, pointer + '/' + figure);
  return rows.empty() ? "" : rows + '\n';
}

}  // namespace

Json summarize_times(const QueryTimes& times, std::span<const SpeedQuery> queries) {
  Json figures = summarize(times.medians);
  figures["sampled"] = times.medians.size() < queries.size();
  figures["passes"] = times.passes;
  figures["sets"] = summarize_by(&SpeedQuery::set, times, queries);
  figures["kinds"] = summarize_by(&SpeedQuery::kind, times, queries);
  return figures;
}

std::string speed_table(const Json& figures) {
  std::string table = fmt::format("{:9}", "");
  for (const auto& [name, engine] : figures.items()) table += fmt::format("{:>20}", name);
  table += '\n' + row(figures, "index_s", "/index_s") + row(figures, "index_cpu_s", "/index_cpu_s") +
           row(figures, "MB", "/bytes", 1e6) + '\n' + time_rows(figures, "all", "");
  for (const std::string set : {"game", "runs"}) table += time_rows(figures, set, "/sets/" + set);
  for (const std::string kind : {"union", "required", "negated", "phrase"})
    table += time_rows(figures, kind, "/kinds/" + kind);
  table += "Ratios are to the best peer in each row.\n";
  for (const auto& [name, engine] : figures.items()) {
    table += fmt::format("{}: {}{} queries, timed {} times{}.\n", name,
                         engine.value("sampled", false) ? "a sample of " : "", engine.value("queries", 0),
                         engine.value("passes", 0),
                         engine.value("reused", false) ? "; index and its time from an earlier run" : "");
  }
  return table;
}

}  // namespace waymark::lab
