#include "cli/demo.hpp"

#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "cli/show_mark.hpp"
#include "client/throwaway.hpp"
#include "daemon/shared_profile.hpp"
#include "os/process.hpp"

namespace waymark::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* kFirstQuery = "cmake static library undefined reference";
constexpr const char* kSecondQuery = "undefined references when linking static libraries";

struct Page {
  const char* url;
  const char* title;
};

constexpr Page kResults[] = {{"https://ads.example/fix-linker-errors", "Fix linker errors in one click"},
                             {"https://forum.example/t/4182", "Undefined reference, help please"},
                             {"https://wiki.example/Static_library", "Static library"},
                             {"https://course.example/cmake-basics", "CMake basics"},
                             {"https://blog.example/compilers", "What compilers do"},
                             {"https://notes.example/link-order", "Why the order of libraries matters"}};
constexpr Page kLinked{"https://manual.example/ld/groups", "Archive groups in the linker"};

Json results() {
  return json_array(kResults,
                    [](const Page& page) { return Json{{"url", page.url}, {"title", page.title}}; });
}

// Writes the events that the extension would send.
class Browser {
 public:
  std::string search(const char* query) {
    std::string visit = open({"https://search.example/", query}, "");
    add(visit, "search", {{"engine", "example"}, {"query", query}, {"results", results()}});
    return visit;
  }

  std::string read(const Page& page, const std::string& from, Millis span, const char* action = nullptr) {
    std::string visit = open(page, from);
    time_ += span;
    add(visit, "attention", {{"ms", span.count()}});
    if (action != nullptr) add(visit, action);
    add(visit, "leave");
    return visit;
  }

  Json batch() const { return {{"browser", "demo"}, {"events", events_}}; }

 private:
  std::string open(const Page& page, const std::string& from) {
    std::string visit = fmt::format("visit-{}", events_.size());
    Json fields{{"url", page.url}, {"title", page.title}, {"how", from.empty() ? "typed" : "link"}};
    if (!from.empty()) fields["from"] = from;
    add(visit, "visit", std::move(fields));
    return visit;
  }

  void add(const std::string& visit, const char* type, Json fields = Json::object()) {
    fields.update({{"id", fmt::format("event-{}", events_.size())},
                   {"visit", visit},
                   {"time", time_.time_since_epoch().count()},
                   {"type", type}});
    events_.push_back(std::move(fields));
  }

  Instant time_ = wall_clock();
  Json events_ = Json::array();
};

Json play(std::ostream& out) {
  const auto say = [&](const std::string& line) {
    if (os::stop_signal_pending()) throw std::runtime_error("the demo was interrupted");
    (out << line << '\n').flush();
  };
  ThrowawayMember server;
  ThrowawayMember desk;
  ThrowawayMember laptop;
  server.call("pool.create", {{"name", "team"}, {"me", "server"}, {"listen", "127.0.0.1:0"}});
  desk.call("pool.join", {{"invite", server.call("pool.invite")["invite"]}, {"me", "desk"}});
  laptop.call("pool.join", {{"invite", server.call("pool.invite")["invite"]}, {"me", "laptop"}});
  say("Three members form the pool \"team\" on this machine: server, desk and laptop.\n");

  const Json search{{"query", kSecondQuery}, {"results", results()}};
  const Json before = laptop.call("rerank", search);
  say(fmt::format("Before. Laptop searches for \"{}\":", kSecondQuery));
  show_ranking(out, before);
  laptop.stop();

  Browser browser;
  const std::string page = browser.search(kFirstQuery);
  browser.read(kResults[0], page, 3s);
  browser.read(kLinked, browser.read(kResults[5], page, 140s, "copy"), 60s, "bookmark");
  desk.call("events.record", browser.batch());
  say(fmt::format(
      "\nWhile laptop is off, desk searches for \"{}\".\nIt bounces off result 1, copies from result 6, "
      "and bookmarks a page linked from there. Its outbox:",
      kFirstQuery));
  const Json outbox = desk.call("outbox.list");
  for (const Json& mark : outbox["marks"]) show_mark(out, mark);
  desk.call("outbox.approve",
            {{"ids", json_array(outbox["marks"], [](const Json& mark) { return mark["id"]; })}});
  desk.call("pool.sync");
  desk.stop();
  say("\nDesk approves these and goes offline. Laptop wakes, and gets them from server.\n");

  laptop.call("pool.sync");
  const Json after = laptop.call("rerank", search);
  say("After. The same search on laptop:");
  show_ranking(out, after);
  return {{"query", kSecondQuery},
          {"before", before["results"]},
          {"marks", outbox["marks"]},
          {"after", after["results"]}};
}

}  // namespace

void demo(bool as_json) {
  // An interruption has to unwind, or the members would outlive it.
  os::block_stop_signals();
  os::ignore_broken_pipes();
  std::ostringstream unseen;
  const Json outcome = play(as_json ? unseen : std::cout);
  std::cout << (as_json ? to_text(outcome)
                        : "\nThe three agents have stopped, and their profiles are deleted.")
            << '\n';
}

}  // namespace waymark::cli
