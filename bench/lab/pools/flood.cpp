// How long `rerank` takes through the host while a member sends all that the agent will take.
#include <future>
#include <thread>

#include "lab/pools/crowd.hpp"
#include "lab/timing.hpp"

namespace waymark::lab {
namespace {

constexpr Millis kBetweenSearches{1};
constexpr std::size_t kMarksPerSearch = 50;  // Sets the fewest searches that are timed.

// Messages are made beforehand, so that making them takes no processor from the agent.
using Messages = std::vector<wire::Message>;

Messages pushes_of(const std::vector<Record>& records) {
  Messages pushes;
  for (const Record& record : records) {
    if (pushes.empty() || pushes.back().push().records_size() == kBatch) pushes.emplace_back();
    pushes.back().mutable_push()->add_records(record.bytes);
  }
  return pushes;
}

Messages forgeries(Crowd& crowd) {
  std::vector<Record> records = crowd.marks(kBatch, 1);
  // In the header's random id, so that only the signature can tell.
  for (Record& record : records) record.bytes[12] ^= 1;
  return pushes_of(records);
}

// The dearest questions that there are, and one that makes no sense.
Messages junk(const std::vector<Record>& stored) {
  Messages messages(3);
  for (int index = 0; index < kBatch; ++index) {
    const RecordKey& key = stored[index * stored.size() / kBatch].key;
    messages[0].mutable_fetch()->add_keys(to_string(key));
    std::string& prefix = *messages[1].mutable_compare()->add_branches()->mutable_prefix();
    for (const std::uint8_t byte : std::span(key).first(3))
      prefix += {static_cast<char>(byte >> 4), static_cast<char>(byte & 15)};
  }
  messages[2].mutable_refusal()->set_reason(std::string(kMaxRecordBytes, '?'));
  return messages;
}

// Half on the pages of one search, and half on ever new pages for its query.
Messages aimed_at(const Json& search, const Crowd& crowd, std::size_t author, std::size_t count) {
  std::vector<Record> records;
  for (std::size_t index = 0; index < count; ++index) {
    const std::string url =
        index % 2 == 0 ? search["results"][index / 2 % search["results"].size()]["url"].get<std::string>()
                       : "https://spam.example/" + std::to_string(index);
    records.push_back(crowd.seal(author, Mark{search["query"], parse_url(url).value_or(Url()), "Spam", 100}));
  }
  return pushes_of(records);
}

std::vector<double> time_searches(Crowd& crowd, const std::function<Json()>& next, std::size_t least,
                                  const std::atomic<bool>& go_on = false) {
  std::vector<double> times;
  while (times.size() < least || go_on) {
    const std::string request = Rpc::request("rerank", next());
    std::this_thread::sleep_for(kBetweenSearches);
    std::string reply;
    times.push_back(milliseconds_of([&] { reply = crowd.agent.host().exchange(request); }));
    if (!Json::parse(reply).contains("result")) throw std::runtime_error("rerank failed: " + reply);
  }
  return times;
}

}  // namespace

Json measure_flood(const GossipOptions& options) {
  Crowd crowd(options);
  const std::vector<Record> stored = crowd.marks(options.marks, options.days);
  store(*crowd.pool, stored);
  const Peer peer = crowd.serve();
  zmq::context_t context;
  const std::size_t searches = 1 + options.marks / kMarksPerSearch;

  // Messages that store nothing are sent over and over.
  const auto flood = [&](std::size_t member, const Messages& messages, bool repeat,
                         const std::function<Json()>& next) {
    Calls door = call(context, crowd.device(member), peer);
    Json figures{{"before", summarize(time_searches(crowd, next, searches))}};
    std::atomic<bool> unsent = true;
    std::atomic<bool> timing = true;
    std::size_t sent = 0;
    std::size_t taken = 0;
    std::future<void> flooding = std::async(std::launch::async, [&] {
      const std::shared_ptr<void> at_end(nullptr, [&](void* /*none*/) { unsent = false; });
      for (; sent < messages.size() || (repeat && timing); ++sent) {
        taken += ask(door, messages[sent % messages.size()]).stored().count();
        if (sent + 1 == messages.size()) unsent = false;
      }
    });
    {
      const std::shared_ptr<void> at_end(nullptr, [&](void* /*none*/) { timing = false; });
      figures["during"] = summarize(time_searches(crowd, next, repeat ? searches : 1, unsent));
    }
    flooding.get();
    figures["after"] = summarize(time_searches(crowd, next, searches));
    figures["messages"] = sent;
    figures["marks_taken"] = taken;
    return figures;
  };
  const auto any_search = [&] { return crowd.workload.search(); };
  const Json target = any_search();
  Json figures;
  figures["junk"] = flood(1, junk(stored), true, any_search);
  figures["forged"] = flood(1, forgeries(crowd), true, any_search);
  figures["valid"] = flood(0, pushes_of(crowd.marks(options.marks, 1, 1)), false, any_search);
  figures["aimed"] = flood(2, aimed_at(target, crowd, 2, options.marks), false, [&] { return Json(target); });
  return figures;
}

}  // namespace waymark::lab
