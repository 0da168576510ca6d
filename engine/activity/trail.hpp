// The pages that a search led to, found by following click chains, and what the user did on each.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "activity/event.hpp"
#include "store/database.hpp"

namespace waymark {

// A page that sends the tab on within this time only passed the reader along.
inline constexpr Millis kMaxRedirectDelay = std::chrono::seconds(10);

// That of a search which was made up to hold a vote.
inline constexpr std::string_view kMadeUpEngine = "vote";

// All of one search's visits to one page.
struct Reading {
  Url url;  // The result's own, where a redirect led on from it.
  PageKey page{};
  std::string title;
  int hops = 1;                       // Links followed from the result page.
  std::optional<std::size_t> parent;  // The reading that linked here, which comes earlier in the trail.
  std::int64_t place = 0;             // At which it was shown, from 1; 0 if it was no result.
  std::vector<VisitId> visits;
  std::int64_t text_bytes = 0;  // Compressed; 0 if its text was not kept.
  int vote = 0;
  Instant voted;
  std::optional<double> seconds;  // Empty if no time was reported.
  double scroll = 0;
  std::bitset<kEventNames.size()> seen;
  bool left = false;
  Instant last_active;
  std::int64_t tabs = 1;
  std::int64_t windows = 1;

  bool has(EventType type) const { return seen[static_cast<std::size_t>(type)]; }
};

struct Trail {
  SearchId search{};
  Instant time;
  std::string engine;
  std::string query;
  bool imported = false;
  bool ends_session = false;
  std::vector<Reading> readings;
};

Trail read_trail(Database& db, SearchId search);

// The visit itself if it is a search; else the search whose trail it may be part of.
std::optional<SearchId> search_behind(Database& db, VisitId visit);

}  // namespace waymark
