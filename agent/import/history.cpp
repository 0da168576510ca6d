#include "import/history.hpp"

#include "daemon/agent.hpp"
#include "import/fields.hpp"
#include "import/result_pages.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kRecentEntries = 8192;
constexpr std::size_t kMaxChainEntries = 32;
constexpr Millis kMaxRedirectDelay = 10s;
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
  Arrival arrival{.url = target.value_or(address), .title = clean_text(entry.title), .how = entry.how};
  const Url& url = target ? *target : address;
  Seen seen{make_id(*time, "", url.text()), page_key(url), *time, target.has_value()};
  const Seen* parent = find_parent(entry, seen, arrival.how);
  const Seen* earlier = pages_.find(seen.page);
  const LiveVisits::Match match = live_.find(seen.page, *time);
  const bool parent_is_live = parent != nullptr && parent->live;
  seen.live = match != LiveVisits::Match::none || (parent_is_live && parent->page == seen.page);
  // On a recorded search's trail, its marks would enter the outbox by themselves.
  if (parent != nullptr && !parent_is_live) arrival.from = parent->visit;

  if (arrival.how != How::redirect || chain_entries_ >= kMaxChainEntries ||
      !within(kMaxRedirectDelay, previous_.time, *time)) {
    end_chain();
  }
  // Redirects can come back to an address within a millisecond.
  if (std::ranges::find(chain_, seen.visit, &Event::visit) != chain_.end())
    seen.visit = make_id(*time, arrival.from, url.text());
  ++chain_entries_;
  chain_is_live_ |= seen.live;
  if (match == LiveVisits::Match::visit)
    twins_.push_back({seen.visit + 'v', seen.visit, *time, EventType::visit, 0, Arrival{.url = url}});

  std::optional<Search> search = search_of(entry, url);
  seen.on_trail = search || (parent != nullptr && parent->on_trail);
  const std::string asked = search ? search->engine + ' ' + search->query : "";
  const Seen* same = search ? searches_.find(asked) : nullptr;
  if (same != nullptr && !same->live && within(kMaxTimeAway, same->time, *time)) {
    chain_.push_back({seen.visit + 'v', same->visit, *time, EventType::come_back});
    seen.visit = same->visit;
  } else {
    chain_.push_back({seen.visit + 'v', seen.visit, *time, EventType::visit, 0, std::move(arrival)});
    if (search) chain_.push_back({seen.visit + 's', seen.visit, *time, EventType::search, 0, *search});
    if (entry.stay_millis > 0) {
      add_stay(seen.visit, *time, entry.stay_millis, chain_);
      // Only a mark depends on the leaving, which would be a third of all events.
      if (!seen.on_trail) chain_.pop_back();
    }
    // Links that are followed after going back continue the trail that first led here.
    if (!search && entry.returned && earlier != nullptr && !earlier->live &&
        within(kMaxTimeAway, earlier->time, *time))
      std::tie(seen.visit, seen.on_trail) = std::tie(earlier->visit, earlier->on_trail);
  }

  if (search) searches_.put(asked, last_search_ = seen);
  rows_.put(entry.row, seen);
  pages_.put(seen.page, seen);
  previous_ = std::move(seen);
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
