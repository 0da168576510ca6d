// Finding and showing what one has read.
#include <fmt/format.h>
#include <unicode/utf8.h>

#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "search/search.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

constexpr std::int64_t kUsualResults = 10;
constexpr std::int64_t kMaxResults = 1000;
constexpr std::int64_t kMaxOffset = 10000;
constexpr std::int64_t kUsualCodePoints = 100000;

std::size_t count_or(const Call& call, const char* name, std::int64_t absent, std::int64_t min,
                     std::int64_t max) {
  const std::optional<JsonValue> given = call.params.find(name);
  return given ? given->integer(min, max) : absent;
}

Model model_of(const Call& call) {
  const std::optional<JsonValue> name = call.params.find("model");
  const std::optional<Model> model = name ? named<Model>(kModelNames, name->text()) : kDefaultModel;
  if (!model) call.params["model"].reject(fmt::format("must be one of {}", fmt::join(kModelNames, ", ")));
  return *model;
}

Json describe(FoundPage& page) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(6);
  json["url"] = std::move(page.url);
  json["title"] = std::move(page.title.text);
  json["snippet"] = std::move(page.snippet.text);
  json["score"] = rounded(page.score);
  if (page.last != Instant()) json["time"] = format_time(page.last);
  json["highlights"]["title"] = page.title.matches;
  json["highlights"]["snippet"] = page.snippet.matches;
  return json;
}

// The text without its first code points.
std::string_view past(std::string_view text, std::size_t code_points) {
  const auto* end = std::ranges::find_if(text, [&](char c) { return !U8_IS_TRAIL(c) && code_points-- == 0; });
  return text.substr(end - text.begin());
}

}  // namespace

Json search(const Call& call) {
  const std::size_t offset = count_or(call, "offset", 0, 0, kMaxOffset);
  const std::optional<JsonValue> prefix = call.params.find("prefix");
  Found found =
      call.agent.indexer.search({.query = call.params["query"].text(),
                                 .depth = offset + count_or(call, "limit", kUsualResults, 1, kMaxResults),
                                 .prefix = prefix && prefix->boolean(),
                                 .model = model_of(call),
                                 .now = wall_clock()},
                                offset);
  Json answer;
  answer["results"] = json_array(found.pages, describe);
  if (!found.suggestion.empty()) answer["suggestion"] = std::move(found.suggestion);
  if (!found.notes.empty()) answer["notes"] = std::move(found.notes);
  return answer;
}

Json get_page(const Call& call) {
  const PageKey key = page_key(read_url(call.params["url"]));
  const std::optional<StoredPage> page = StoredPages(call.agent.profile.lock()->db()).read(key);
  if (!page) return Json::object();
  const std::string_view rest = past(page->text, call.offset());
  const std::size_t limit =
      count_or(call, "limit", kUsualCodePoints, 0, std::numeric_limits<std::int64_t>::max());
  return {{"page",
           {{"url", page->url},
            {"title", page->title},
            {"text", rest.substr(0, rest.size() - past(rest, limit).size())},
            {"length", std::ranges::count_if(page->text, [](char c) { return !U8_IS_TRAIL(c); })}}}};
}

}  // namespace waymark::api
