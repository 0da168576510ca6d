// Turns the entries of a browser's history into the events that the extension would have sent.
#pragma once

#include <unordered_map>

#include "import/importer.hpp"
#include "import/live_visits.hpp"

namespace waymark {

struct HistoryEntry {
  std::int64_t row = 0;
  std::int64_t millis = 0;  // Since 1970.
  std::string_view url;
  std::string_view title;
  How how = How::other;
  bool returned = false;  // By going back or forward, or by reloading.
  std::int64_t from = 0;  // A row, or 0 if the history does not say.
  double stay_millis = 0;
  std::string_view terms;  // The query, if the browser knows this to be a result page.
};

class History {
 public:
  History(Importer& importer, std::string name);

  // Each after the one that led to it. Throws std::invalid_argument for a bad URL or time.
  void add(const HistoryEntry& entry);
  void finish();

 private:
  struct Seen {
    std::string visit;
    PageKey page{};
    Instant time;
    bool wrapper = false;
    bool live = false;
    bool on_trail = false;  // A search, or reached from one.
  };

  // Holds the latest few thousand at least, so that memory is bounded.
  template <class Key>
  class Recent {
   public:
    const Seen* find(const Key& key) const;
    void put(const Key& key, const Seen& seen);

   private:
    std::unordered_map<Key, Seen> young_, old_;
  };

  const Seen* find_parent(const HistoryEntry& entry, const Seen& seen, How& how) const;
  void join_chain(const Url& url, const Arrival& arrival, Seen& seen);
  // These leave in `seen` the visit from which later links count.
  void add_result_page(Arrival arrival, Search search, Seen& seen);
  void add_page(const HistoryEntry& entry, Arrival arrival, Seen& seen);
  void end_chain();

  Importer& importer_;
  Source source_;
  LiveVisits live_;
  Recent<std::int64_t> rows_;
  Recent<PageKey> pages_;
  Recent<std::string> searches_;
  Seen previous_;
  Seen last_search_;

  // A navigation and its redirects, of which the extension records only one address.
  std::vector<Event> chain_;
  std::size_t chain_entries_ = 0;
  bool chain_is_live_ = false;
  // Its entries that match a recorded visit. From these, the log learns which browser this history is of.
  std::vector<Event> twins_;
};

}  // namespace waymark
