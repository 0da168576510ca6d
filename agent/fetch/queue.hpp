// The tables `fetches` and `fetching`: what was asked for and how it went, so that it outlasts the agent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "privacy/recording.hpp"
#include "text/url.hpp"

namespace waymark {

struct FetchRequest {
  std::string site;  // Empty for any.
  Instant since;
  bool retry = false;
};

// A visited page that has no text.
struct WantedPage {
  Url url;
  std::string title;
  Instant visited;  // For the last time.
};

// Empty if it has text by now, or is blocked, hidden or forgotten.
std::optional<WantedPage> wanted_page(Database& db, const RecordingRules& rules, PageKey page);

// Replaces what is waiting, and notes that fetching is to go on.
void enqueue(Database& db, const RecordingRules& rules, const FetchRequest& request);
bool is_fetching(Database& db);
void end_fetching(Database& db);

struct WaitingPage {
  PageKey page{};
  std::string host;
};
// The most recently visited first.
std::vector<WaitingPage> waiting_pages(Database& db);

void note_fetched(Database& db, PageKey page);
void note_failed(Database& db, PageKey page, std::string_view reason, Instant now);
void note_unwanted(Database& db, PageKey page);

struct FetchProblem {
  std::string url;
  std::string reason;
};

struct FetchProgress {
  bool running = false;
  std::int64_t waiting = 0;
  std::int64_t fetched = 0;
  std::int64_t failed = 0;
  std::int64_t withheld = 0;
  std::vector<FetchProblem> problems;  // The latest.
};
FetchProgress fetch_progress(Database& db);

}  // namespace waymark
