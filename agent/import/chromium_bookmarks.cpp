// The file "Bookmarks" of a Chromium profile.
#include <ranges>

#include "import/fields.hpp"
#include "import/formats.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

struct Node {
  JsonValue json;
  std::string folder;
};

Bookmark read_bookmark(const Node& node) {
  const std::optional<JsonValue> added = node.json.find("date_added");
  return {web_url(node.json["url"].text()),
          added ? plausible_time(read_long(*added) / 1000 - kMillisFrom1601To1970) : std::nullopt,
          clean_text(node.json.text_or("name")), node.folder};
}

}  // namespace

bool import_chromium_bookmarks(const JsonValue& root, Importer& importer) {
  if (!root.is_object() || !root.find("roots")) return false;
  std::vector<Node> stack;
  for (const std::string_view key : root["roots"].keys()) {
    if (const auto top = root["roots"].find(key); top && top->is_object())
      stack.insert(stack.begin(), {*top, ""});
  }
  for (std::int64_t number = 0; !stack.empty();) {
    const Node node = std::move(stack.back());
    stack.pop_back();
    if (!node.json.is_object() || !node.json.find("children")) {
      importer.attempt({"bookmark", ++number}, [&] { importer.add(read_bookmark(node)); });
      continue;
    }
    const std::string folder = subfolder(node.folder, node.json.text_or("name"));
    const std::vector<JsonValue> children = node.json["children"].items();
    for (const JsonValue& child : std::views::reverse(children)) stack.push_back({child.as_root(), folder});
  }
  return true;
}

}  // namespace waymark
