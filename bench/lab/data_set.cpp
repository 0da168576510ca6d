#include "lab/data_set.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "import/line_reader.hpp"
#include "import/search_log.hpp"

namespace waymark::lab {

namespace fs = std::filesystem;

void each_json_line(const fs::path& file, const std::function<void(const JsonValue&)>& visit) {
  const fs::path zipped = file.string() + ".gz";
  LineReader lines(!fs::exists(file) && fs::exists(zipped) ? zipped : file, file);
  while (const std::optional<std::string_view> line = lines.next()) {
    try {
      visit(JsonDocument(*line).root());
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}:{}: {}", file.string(), lines.line(), error.what()));
    }
  }
}

std::vector<LoggedSearch> read_searches(const fs::path& file) {
  std::vector<LoggedSearch> searches;
  each_json_line(file, [&](const JsonValue& line) {
    std::vector<std::string> bad_clicks;
    LoggedSearch search{std::string(line["id"].text()),
                        std::string(line["member"].text()),
                        {},
                        events_of_search(line, bad_clicks)};
    for (const JsonValue& result : line["results"].items()) search.urls.emplace_back(result["url"].text());
    searches.push_back(std::move(search));
  });
  return searches;
}

Table read_table(const fs::path& file) {
  Table table;
  if (!fs::exists(file)) return table;
  LineReader lines(file, file);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string> columns = absl::StrSplit(std::string(*line), '\t');
    table.insert({columns[0], {columns.begin() + 1, columns.end()}});
  }
  return table;
}

std::ofstream create_file(const fs::path& file) {
  std::ofstream out(file);
  if (!out) throw std::runtime_error("cannot write " + file.string());
  out.exceptions(std::ios::badbit | std::ios::failbit);
  return out;
}

}  // namespace waymark::lab
