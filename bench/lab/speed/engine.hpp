// What `waymark-lab speed` asks of a search engine. Each indexes the title, the text and the words of the
// URL, stemmed and with positions, on one thread, and stores no text.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lab/speed/queries.hpp"
#include "lab/speed/spool.hpp"
#include "lab/timing.hpp"

namespace waymark::lab {

inline constexpr unsigned kTopHits = 10;
inline constexpr unsigned kPeerTitleWeight = 2;

struct Timing {
  double ms = 0;
  std::size_t hits = 0;
};

// Times one search for each query, from its text to the ids of the best pages.
using TimeQueries = std::function<std::vector<Timing>(std::span<const SpeedQuery>)>;

struct Engine {
  // Leaves a finished index of the spooled pages, and nothing else, in an empty folder. The call is timed,
  // and the folder measured.
  void (*index)(const std::filesystem::path& spool, const std::filesystem::path& folder);
  TimeQueries (*open)(const std::filesystem::path& folder);
};

Engine waymark_engine();
Engine tantivy_engine();
Engine xapian_engine();
Engine fts5_engine();

// `search` returns its number of hits.
template <class Search>
Timing time_search(Search search) {
  std::size_t hits = 0;
  const double ms = milliseconds_of([&] { hits = search(); });
  return {ms, hits};
}

// Makes a TimeQueries of a function from one query to its Timing.
template <class Time>
TimeQueries one_by_one(const Time& time) {
  return [time](std::span<const SpeedQuery> queries) {
    std::vector<Timing> timings;
    timings.reserve(queries.size());
    for (const SpeedQuery& query : queries) timings.push_back(time(query));
    return timings;
  };
}

inline std::string_view without_scheme(std::string_view url) {
  const std::size_t end = url.find("://");
  return end == std::string_view::npos ? url : url.substr(end + 3);
}

}  // namespace waymark::lab
