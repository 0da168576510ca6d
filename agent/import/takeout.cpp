// Google Takeout: Chrome's history, and My Activity.
#include <algorithm>

#include "import/fields.hpp"
#include "import/formats.hpp"
#include "import/history.hpp"

namespace waymark {
namespace {

constexpr std::string_view kHistoryKey = "Browser History";

HistoryEntry read_chrome_entry(const JsonValue& item) {
  const std::string_view transition = item.text_or("page_transition", "LINK");
  if (transition.ends_with("SUBFRAME")) throw std::invalid_argument("it was a frame inside another page");
  return {.millis = read_long(item["time_usec"]) / 1000,
          .url = item["url"].text(),
          .title = item.text_or("title"),
          .how = transition == "LINK"    ? How::link
                 : transition == "TYPED" ? How::typed
                                         : How::other,
          .returned = transition == "RELOAD"};
}

HistoryEntry read_activity_entry(const JsonValue& item) {
  std::string_view title = item.text_or("title");
  for (const std::string_view verb : {"Visited ", "Visited\u00a0"}) {
    if (!title.starts_with(verb)) continue;
    title.remove_prefix(verb.size());
    break;
  }
  return {.millis = read_time(item["time"]).time_since_epoch().count(),
          .url = item["titleUrl"].text(),
          .title = title,
          .how = How::link};
}

void import_entries(const std::vector<JsonValue>& items, HistoryEntry (*read)(const JsonValue&),
                    Importer& importer) {
  std::vector<HistoryEntry> entries;
  std::int64_t row = 0;
  for (const JsonValue& item : items) {
    importer.attempt({"item", ++row}, [&] { entries.emplace_back(read(item.as_root())).row = row; });
  }
  // The newest come first.
  std::ranges::sort(entries, {},
                    [](const HistoryEntry& entry) { return std::pair(entry.millis, -entry.row); });
  History history(importer, "Google Takeout");
  std::size_t done = 0;
  for (const HistoryEntry& entry : entries) {
    importer.reached(++done, entries.size());
    importer.attempt({"item", entry.row}, [&] { history.add(entry); });
  }
  history.finish();
}

}  // namespace

bool import_takeout(const JsonValue& root, Importer& importer) {
  if (root.is_object() && root.find(kHistoryKey)) {
    import_entries(root[kHistoryKey].items(), read_chrome_entry, importer);
    return true;
  }
  const std::vector<JsonValue> items = root.is_array() ? root.items() : std::vector<JsonValue>();
  if (std::ranges::none_of(items,
                           [](const JsonValue& item) { return item.is_object() && item.find("titleUrl"); }))
    return false;
  import_entries(items, read_activity_entry, importer);
  return true;
}

}  // namespace waymark
