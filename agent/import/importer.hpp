// Takes the records of one file, whatever its format, and stores them a short turn at a time.
#pragma once

#include <chrono>
#include <stdexcept>
#include <vector>

#include "activity/log.hpp"
#include "import/report.hpp"
#include "pages/bookmarks.hpp"
#include "pages/texts.hpp"

namespace waymark {

struct Agent;

struct Place {
  std::string_view unit;
  std::int64_t number = 0;
};

class Importer {
 public:
  Importer(Agent& agent, ImportListener listener) : agent_(agent), listener_(std::move(listener)) {}

  // These are stored together.
  void add(const Source& source, std::vector<Event> events);
  // `visit` is the id of the one that showed it, if any.
  void add(PageText page, std::string visit);
  void add(Bookmark bookmark);
  void count_repeated(std::size_t records) { counts_.repeated += records; }
  void skip(Place place, std::string reason);
  void reached(double share) { share_ = share; }
  void reached(std::size_t done, std::size_t all) {
    reached(static_cast<double>(done) / static_cast<double>(std::max({all, done, std::size_t{1}})));
  }

  // Skips the record if `read` finds fault with it.
  template <class Read>
  void attempt(Place place, Read read) {
    try {
      read();
    } catch (const std::invalid_argument& error) {
      skip(place, error.what());
    }
  }

  void flush();
  // Once a search would find all that was added.
  void finish();

  Agent& agent() const { return agent_; }
  const ImportCounts& counts() const { return counts_; }

 private:
  void grow(std::size_t work);
  void store_events();
  void store_pages();
  void count(std::span<const Fate> fates, std::size_t& stored);
  void report();

  Agent& agent_;
  ImportListener listener_;
  ImportCounts counts_;
  double share_ = 0;
  std::vector<ImportProblem> problems_;  // Not reported yet.
  std::chrono::steady_clock::time_point reported_ = std::chrono::steady_clock::now();

  std::size_t work_ = 0;
  Source source_;
  std::vector<Event> events_;
  std::vector<std::pair<PageText, std::string>> pages_;
  std::vector<Bookmark> bookmarks_;
};

}  // namespace waymark
