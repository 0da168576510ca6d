// The files of a data set. docs/measurements.md gives their formats.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "activity/event.hpp"
#include "text/json.hpp"

namespace waymark::lab {

struct LoggedSearch {
  std::string id;
  std::string member;
  std::vector<std::string> urls;  // The results, as written.
  std::vector<Event> events;      // As `waymark import` would record it.

  Instant time() const { return events[0].time; }
  const std::string& query() const { return std::get<Search>(events[1].detail).query; }
  const std::vector<ShownResult>& results() const { return std::get<Search>(events[1].detail).results; }
  // Null for a result that is not a web page.
  const ShownResult* shown_at(std::int64_t place) const {
    const auto found = std::ranges::find(results(), place, &ShownResult::place);
    return found == results().end() ? nullptr : &*found;
  }
};

// `file`, or failing that `file`.gz.
void each_json_line(const std::filesystem::path& file, const std::function<void(const JsonValue&)>& visit);
std::vector<LoggedSearch> read_searches(const std::filesystem::path& file);

// The other columns of each row, by its first. Empty if there is no such file.
using Table = std::multimap<std::string, std::vector<std::string>>;
Table read_table(const std::filesystem::path& file);

// Throws on any failure to write.
std::ofstream create_file(const std::filesystem::path& file);

}  // namespace waymark::lab
