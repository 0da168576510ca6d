#include "import/history.hpp"

#include "activity/trail.hpp"
#include "daemon/agent.hpp"
#include "import/fields.hpp"
#include "import/result_pages.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kRecentEntries = 8192;
constexpr std::size_t kMaxChainEntries = 32;
constexpr Millis kMaxGuessedClickDelay = 2min;
constexpr Millis kMaxTimeAway = 30min;

bool within(Millis span, Instant earlier, Instant later) { return std::chrono::abs(later - earlier) <= span; }

std::optional<Search> search_of(const HistoryEntry& entry, const Url& url) {
  if (std::optional<Search> search = search_at(url)) return search;
  std::string query = clean_text(entry.terms);
  if (query.empty()) return std::nullopt;
  return Search{clean_text(url.host, kMaxNameBytes), std::move(query)};
}

}  // namespace

template <class Key>
const History::Seen* History::Recent<Key>::find(const Key& key) const {
  for (const auto* generation : {&young_, &old_}) {
    if (const auto found = generation->find(key); found != generation->end()) return &found->second;
  }
  return nullptr;
}

template <class Key>
void History::Recent<Key>::put(const Key& key, const Seen& seen) {
  young_[key] = seen;
  if (young_.size() >= kRecentEntries) old_ = std::exchange(young_, {});
}

History::History(Importer& importer, std::string name)
    : importer_(importer), source_{std::move(name), true}, live_(importer.agent().folder / "waymark.db") {}

const History::Seen* History::find_parent(const HistoryEntry& entry, const Seen& seen, How& how) const {
  if (entry.returned) return nullptr;
  const Seen* parent = rows_.find(entry.from);
  // A wrapper sends the tab on by script, which not every browser notes as a redirect.
  const Seen* wrapper = parent != nullptr && parent->wrapper ? parent : pages_.find(seen.page);
  if (wrapper != nullptr && wrapper->wrapper && !seen.wrapper &&
      within(kMaxRedirectDelay, wrapper->time, seen.time)) {
    how = How::redirect;
    return wrapper;
  }
  // Firefox does not note where a jump within a page came from.
  if (how == How::link && previous_.page == seen.page && entry.url.find('#') != std::string_view::npos)
    return &previous_;
  if (entry.from != 0 || how != How::link) return parent;
  // Some histories note no links, and Chromium has lost those from pages that trim their referrer, as engines
  // do.
  const bool clicked = seen.wrapper ? within(kMaxTimeAway, last_search_.time, seen.time)
                                    : previous_.visit == last_search_.visit &&
                                          within(kMaxGuessedClickDelay, last_search_.time, seen.time);
  return clicked ? &last_search_ : nullptr;
}

void History::add(const HistoryEntry& entry) {
  const Url address = web_url(entry.url);
  const std::optional<Instant> time = plausible_time(entry.millis);
  if (!time) throw std::invalid_argument("its time is not between 1970 and 2148");
  // A wrapper stands for its target, so that it cannot carry a blocked site or a credential in.
  const std::optional<Url> target = wrapped_target(address);
  const Url& url = target ? *target : address;
  Seen seen{make_id(*time, "", url.text()), page_key(url), *time, target.has_value()};
  Arrival arrival{.url = url, .title = clean_text(entry.title), .how = entry.how};
  if (const Seen* parent = find_parent(entry, seen, arrival.how)) {
    if (!parent->live) arrival.from = parent->visit;
    seen.live = parent->live && parent->page == seen.page;
    seen.on_trail = parent->on_trail;
  }
  join_chain(url, arrival, seen);
  if (std::optional<Search> search = search_of(entry, url)) {
    add_result_page(std::move(arrival), *std::move(search), seen);
  } else {
    add_page(entry, std::move(arrival), seen);
  }
  rows_.put(entry.row, seen);
  pages_.put(seen.page, seen);
  previous_ = std::move(seen);
}

void History::join_chain(const Url& url, const Arrival& arrival, Seen& seen) {
  if (arrival.how != How::redirect || chain_entries_ >= kMaxChainEntries ||
      !within(kMaxRedirectDelay, previous_.time, seen.time)) {
    end_chain();
  }
  ++chain_entries_;
  // Redirects can come back to an address within a millisecond.
  if (std::ranges::find(chain_, seen.visit, &Event::visit) != chain_.end())
    seen.visit = make_id(seen.time, arrival.from, url.text());
  const std::optional<Twin> twin = live_.find(seen.page, seen.time);
  if (twin && !twin->came_back) twins_.push_back(visit_event(seen.visit, seen.time, {.url = url}));
  seen.live |= twin.has_value();
  chain_is_live_ |= seen.live;
}

void History::add_result_page(Arrival arrival, Search search, Seen& seen) {
  const std::string asked = search.engine + ' ' + search.query;
  const Seen* same = searches_.find(asked);
  if (same != nullptr && !same->live && within(kMaxTimeAway, same->time, seen.time)) {
    // With the id of a visit, which is what it becomes once the browser has dropped the earlier entry.
    chain_.push_back({seen.visit + 'v', same->visit, seen.time, EventType::come_back});
    seen.visit = same->visit;
  } else {
    chain_.push_back(visit_event(seen.visit, seen.time, std::move(arrival)));
    chain_.push_back({seen.visit + 's', seen.visit, seen.time, EventType::search, 0, std::move(search)});
  }
  seen.on_trail = true;
  searches_.put(asked, seen);
  last_search_ = seen;
}

void History::add_page(const HistoryEntry& entry, Arrival arrival, Seen& seen) {
  chain_.push_back(visit_event(seen.visit, seen.time, std::move(arrival)));
  if (entry.stay_millis > 0) {
    add_stay(seen.visit, seen.time, entry.stay_millis, chain_);
    // Only a mark depends on the leaving, which would be a third of all events.
    if (!seen.on_trail) chain_.pop_back();
  }
  // Links that are followed after going back continue the trail that first led here.
  const Seen* earlier = entry.returned ? pages_.find(seen.page) : nullptr;
  if (earlier == nullptr || earlier->live || !within(kMaxTimeAway, earlier->time, seen.time)) return;
  seen.visit = earlier->visit;
  seen.on_trail = earlier->on_trail;
}

void History::end_chain() {
  std::vector<Event> events = std::exchange(chain_, {});
  const std::size_t entries = std::exchange(chain_entries_, 0);
  if (std::exchange(chain_is_live_, false)) {
    events = std::exchange(twins_, {});
    importer_.count_repeated(entries - events.size());
  }
  importer_.add(source_, std::move(events));
}

void History::finish() { end_chain(); }

}  // namespace waymark
