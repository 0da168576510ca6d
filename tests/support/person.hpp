// A profile in memory, with a hand on the browser and a manual clock.
#pragma once

#include <string>
#include <vector>

#include "activity/evidence.hpp"
#include "lab/local_pool.hpp"

namespace waymark::test {

using namespace std::chrono_literals;
using Strings = std::vector<std::string>;

inline constexpr Instant kStart{Day(std::chrono::days(20'000))};

Url url(const std::string& text);

// "https://r1.example/" and so on: an engine's results.
std::string result(int rank);
Strings results(int count = 10);

class Person {
 public:
  explicit Person(std::uint64_t seed = 1, const std::filesystem::path& file = "");

  // Each records its events at once, and returns the visit.
  std::string search(const std::string& query);
  std::string open(const std::string& address, const std::string& from, How how = How::link,
                   const std::string& via = "");
  void stay(const std::string& visit, Millis span);
  void act(const std::string& visit, EventType type);
  // Opens, stays and leaves.
  std::string read(const std::string& address, const std::string& from, Millis span);

  // A whole session, a day after the last, which ends on a page that served or did not.
  void find(const std::string& query, const std::string& address);
  void bounce(const std::string& query, const std::string& address);

  Trail trail(const std::string& search);
  // Of the page in that search; 0 without a mark.
  int weight(const std::string& search, const std::string& address);

  std::vector<Result> rank(const std::string& query, const Strings& urls = results());
  Strings order(const std::string& query, const Strings& urls = results());
  Standing standing_of(const std::string& name);

  void found(const std::string& name);
  void join(Person& inviter, const std::string& name, InvitationKind kind = InvitationKind::single);
  std::vector<OutboxMark> outbox();
  // Approves everything, and exchanges with `other`.
  void share_with(Person& other);

  Fate send(Event event);

  Profile profile;
  Pool* pool = nullptr;
  Instant now = kStart;
  Source source{"test"};
  std::vector<Event> sent;

 private:
  std::string next_id() { return std::to_string(++ids_); }
  int ids_ = 0;
};

// A new folder that goes with this.
struct Scratch {
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path path;
};

}  // namespace waymark::test
