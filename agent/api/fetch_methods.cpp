// Page text that the browser cannot read out itself: that of PDFs, and of pages visited before.
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "extract/pdf.hpp"
#include "fetch/queue.hpp"
#include "text/dates.hpp"

namespace waymark::api {
namespace {

// Returns the whole file after its last part.
std::optional<std::string> take_part(const Call& call, const std::string& visit) {
  Client::Upload upload = std::exchange(call.client.upload, {});
  const std::size_t offset = call.params["offset"].integer(0);
  if (offset == 0) upload = {visit};
  if (upload.visit != visit || upload.bytes.size() != offset)
    call.params["offset"].reject("does not continue the file; start again at 0");
  std::string part;
  if (!absl::Base64Unescape(std::string(call.params["data"].text()), &part))
    call.params["data"].reject("must be Base64");
  if (offset + part.size() > kMaxPdfBytes) throw NoText("it is over 64 MiB");
  upload.bytes += part;
  if (call.params["last"].boolean()) return std::move(upload.bytes);
  call.client.upload = std::move(upload);
  return std::nullopt;
}

// A browser shows a PDF under its file's name or its URL, for want of a title.
bool is_file_name(const std::string& title, std::string_view url) {
  return url.find(title) != std::string_view::npos || absl::AsciiStrToLower(title).ends_with(".pdf");
}

struct ShownFile {
  Source browser;
  bool needs_title = false;
};

ShownFile find_visit(Profile& profile, const std::string& visit, Instant time) {
  const auto row = profile.db().row<std::string, std::string, std::string>(
      "SELECT name, url, title FROM visits JOIN sources ON sources.id = source WHERE uid = ? AND NOT "
      "imported",
      visit);
  if (!row) throw NoText("its visit was not recorded, or has been forgotten");
  const auto& [browser, url, title] = *row;
  if (profile.rules().paused_at(time)) throw NoText("recording is paused");
  if (profile.rules().blocks(parse_url(url).value_or(Url()).host)) throw NoText("its site is blocked");
  return {{browser}, is_file_name(title, url)};
}

void keep_document(const Call& call, const std::string& visit, Instant time, const Document& document) {
  PackedText text = pack_text(document.text);
  const auto profile = call.agent.profile.lock();
  const ShownFile file = find_visit(*profile, visit, time);
  const auto id = [&] { return to_hex(view(draw<16>(profile->random()))); };
  std::vector<Event> events{{id(), visit, time, EventType::text, 0, std::move(text)}};
  if (file.needs_title && !document.title.empty())
    events.push_back({id(), visit, time, EventType::title, 0, Title{document.title}});
  if (profile->record(file.browser, events).front() == Fate::dropped) throw NoText("it has been forgotten");
}

}  // namespace

Json keep_pdf(const Call& call) try {
  const std::string visit = read_id(call.params["visit"]);
  const Instant time = read_millis(call.params["time"]);
  const std::optional<std::string> bytes = take_part(call, visit);
  if (!bytes) return {{"kept", false}};
  find_visit(*call.agent.profile.lock(), visit, time);  // What may not be kept is not read either.
  keep_document(call, visit, time, read_pdf(*bytes));
  call.agent.indexer.catch_up();
  return {{"kept", true}};
} catch (const NoText& problem) {
  return {{"kept", false}, {"reason", problem.what()}};
}

Json start_fetching(const Call& call) {
  FetchRequest request;
  if (const std::optional<JsonValue> site = call.params.find("site")) request.site = parse_site(site->text());
  if (const std::optional<JsonValue> since = call.params.find("since"))
    request.since = parse_since(since->text(), wall_clock());
  if (const std::optional<JsonValue> retry = call.params.find("retry")) request.retry = retry->boolean();
  call.agent.fetcher.start(request);
  return fetch_status(call);
}

Json stop_fetching(const Call& call) {
  call.agent.fetcher.stop();
  return fetch_status(call);
}

Json fetch_status(const Call& call) {
  const FetchProgress progress = fetch_progress(call.agent.profile.lock()->db());
  return {{"running", progress.running},
          {"waiting", progress.waiting},
          {"fetched", progress.fetched},
          {"failed", progress.failed},
          {"withheld", progress.withheld},
          {"problems", json_array(progress.problems, [](const FetchProblem& problem) {
             return Json{{"url", problem.url}, {"reason", problem.reason}};
           })}};
}

}  // namespace waymark::api
