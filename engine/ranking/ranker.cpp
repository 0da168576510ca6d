#include "ranking/ranker.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "activity/boundary.hpp"
#include "ranking/mark_feed.hpp"
#include "ranking/order.hpp"
#include "ranking/reasons.hpp"
#include "trust/recommend.hpp"

namespace waymark {
namespace {

constexpr const char* kOwnName = "you";
constexpr std::size_t kEarlierQueries = 3;
constexpr std::size_t kModelPages = 8;  // Those whose titles say what is wanted.

struct Recent {
  std::vector<TypedQuery> searches;  // The latest first.
  std::vector<Terms> session;        // The queries of the latest one's, likewise.
};

// All that a re-ranking reads besides the marks. It is replaced whole, so a reader needs no lock to go on
// using it.
struct Setting {
  Weights weights = default_weights();
  std::shared_ptr<const Voices> voices = std::make_shared<Voices>();
  std::shared_ptr<const std::vector<std::string>> names =
      std::make_shared<std::vector<std::string>>(1, kOwnName);
  std::shared_ptr<const SiteRules> sites = std::make_shared<SiteRules>();
  std::shared_ptr<const Preferences> preferences = std::make_shared<Preferences>();
  std::shared_ptr<const Recent> recent = std::make_shared<Recent>();

  std::optional<Preference> preference_for(const std::optional<Url>& url) const {
    return url ? rule_for(*preferences, url->host) : std::nullopt;
  }

  bool may_add(const std::optional<Url>& url) const {
    return url && !is_blocked(*sites, url->host) && preference_for(url) != Preference::block;
  }
};

std::vector<Terms> earlier_queries(const Recent& recent, std::string_view query, const Terms& terms,
                                   Instant now) {
  std::vector<Terms> earlier;
  if (recent.session.empty() || recent.searches.front().time > now + kRecent ||
      opens_session({now, Wording(query)}, recent.searches, {}))
    return earlier;
  for (const Terms& one : recent.session) {
    if (earlier.size() < kEarlierQueries && one != terms && std::ranges::count(earlier, one) == 0)
      earlier.push_back(one);
  }
  return earlier;
}

Likeness gather_titles(Database& db, const Terms& query, std::span<const RankedPage> ranked) {
  std::vector<const Finding*> served;
  for (const RankedPage& page : ranked) {
    if (page.finding.support > page.finding.opposition && page.finding.own_vote >= 0 &&
        !page.finding.witnesses.empty())
      served.push_back(&page.finding);
  }
  std::ranges::stable_sort(served, std::greater(),
                           [](const Finding* one) { return one->support - one->opposition; });
  served.resize(std::min(served.size(), kModelPages));
  Likeness likeness(query);
  for (const Finding* finding : served) {
    if (const std::optional<MarkedPage> page = page_of(db, finding->witnesses.front()))
      likeness.add(page->title, finding->support - finding->opposition);
  }
  return likeness;
}

// Empty if the page is gone, or on a site that is not to be shown.
std::optional<Entry> entry_to_add(Database& db, const Setting& setting, const Finding& finding) {
  std::optional<MarkedPage> page =
      finding.witnesses.empty() ? std::nullopt : page_of(db, finding.witnesses.front());
  const std::optional<Url> url = page ? parse_url(page->url) : std::nullopt;
  if (!page || !setting.may_add(url)) return std::nullopt;
  return Entry{.result = {.url = std::move(page->url),
                          .title = std::move(page->title),
                          .added = true,
                          .reasons = reasons_for(db, finding, *setting.names)},
               .preference = setting.preference_for(url)};
}

}  // namespace

struct Ranker::State {
  template <class Change>
  void change(Change edit) {
    auto next = std::make_shared<Setting>(*setting);
    edit(*next);
    const std::scoped_lock lock(guard);
    setting = std::move(next);
  }

  SharedReader reader;
  std::shared_mutex guard;  // Over the next two.
  MarkIndex index;
  std::shared_ptr<const Setting> setting = std::make_shared<Setting>();
  MarkFeed feed{reader, index, guard};

  explicit State(Database& db) : reader{db, {}} {}
};

Ranker::Ranker(Database& reader) : state_(std::make_unique<State>(reader)) {}
Ranker::~Ranker() = default;

std::vector<Result> Ranker::rank(std::string_view query, std::vector<Result> given, Instant now) const {
  absl::flat_hash_set<std::string> seen;
  std::erase_if(given, [&](const Result& result) { return !seen.insert(result.url).second; });
  RerankRequest request{.terms = query_terms(query), .today = day_of(now)};
  // A page that the engine left out may be just what an operator was meant to exclude.
  request.may_add = !query_style(query).operators;
  std::vector<std::optional<Url>> urls;
  for (const Result& result : given) {
    const std::optional<Url>& url = urls.emplace_back(parse_url(result.url));
    request.pages.push_back(url ? std::optional(page_key(*url)) : std::nullopt);
    request.has_text |= !result.title.empty() || !result.snippet.empty();
  }

  std::shared_lock lock(state_->guard);
  const std::shared_ptr<const Setting> setting = state_->setting;
  request.earlier = earlier_queries(*setting->recent, query, request.terms, now);
  const std::vector<RankedPage> ranked = rerank(state_->index, *setting->voices, setting->weights, request);
  lock.unlock();

  std::vector<Entry> entries;
  Likeness likeness(request.terms);
  Database& db = state_->reader.db;
  std::unique_lock turn(state_->reader.turn);
  db.snapshot([&] {
    if (request.has_text) likeness = gather_titles(db, request.terms, ranked);
    for (const RankedPage& page : ranked) {
      std::optional<Entry> entry;
      if (page.given) {
        entry = {.result = std::move(given[*page.given]),
                 .preference = setting->preference_for(urls[*page.given])};
        entry->result.reasons = reasons_for(db, page.finding, *setting->names);
      } else if (page.place != Place::nowhere && entries.size() < given.size() + kMaxAdded) {
        entry = entry_to_add(db, *setting, page.finding);
      }
      if (entry) entries.emplace_back(*std::move(entry)).page = &page;
    }
  });
  turn.unlock();
  if (!likeness.empty()) {
    lock.lock();
    likeness.weigh_words([&](Term term) { return rarity(state_->index, term); });
    lock.unlock();
  }
  return put_in_order(std::move(entries), likeness, setting->weights.blend);
}

std::vector<Result> Ranker::recommend(std::size_t limit) const {
  const Setting& setting = *state_->setting;
  Recommender recommender(state_->index, *setting.voices);
  std::vector<std::pair<double, PageKey>> valued;
  state_->index.each_page([&](PageKey page, std::span<const IndexedMark> marks) {
    if (std::ranges::none_of(marks, [](const IndexedMark& mark) { return mark.weight >= kServedWeight; }) ||
        std::ranges::any_of(marks,
                            [&](const IndexedMark& mark) { return setting.voices->is_own(mark.author); }))
      return;
    const Prediction prediction = recommender.predict(page);
    if (prediction.favoured) valued.emplace_back(prediction.value, page);
  });
  std::ranges::make_heap(valued);
  std::vector<Result> results;
  Database& db = state_->reader.db;
  for (; !valued.empty() && results.size() < limit; valued.pop_back()) {
    std::ranges::pop_heap(valued);
    const auto [value, page] = valued.back();
    const std::scoped_lock turn(state_->reader.turn);
    if (db.count("SELECT EXISTS (SELECT 1 FROM visits WHERE page = ?1) OR EXISTS (SELECT 1 FROM pages WHERE "
                 "page = ?1)",
                 page) != 0)
      continue;
    Finding finding;
    for (const IndexedMark* mark : recommender.predict(page).admirers)
      finding.witnesses.push_back({mark->author, mark->row, 1});
    if (std::optional<Entry> entry = entry_to_add(db, setting, finding))
      results.emplace_back(std::move(entry->result)).score = value;
  }
  return results;
}

bool Ranker::catch_up(std::span<const WithdrawnMark> withdrawn) { return state_->feed.catch_up(withdrawn); }
void Ranker::drop(std::vector<RetractedMark> marks) { state_->feed.drop(std::move(marks)); }
void Ranker::mute(Mutes mutes) { state_->feed.mute(std::move(mutes)); }

void Ranker::follow(const SiteRules& sites, Preferences preferences) {
  state_->change([&](Setting& setting) {
    setting.sites = std::make_shared<SiteRules>(sites);
    setting.preferences = std::make_shared<Preferences>(std::move(preferences));
  });
}

void Ranker::follow(std::vector<SearchRow> searches) {
  searches.resize(std::min(searches.size(), kLookBack));
  auto recent = std::make_shared<Recent>();
  bool in_session = true;
  for (const SearchRow& search : searches) {
    recent->searches.push_back({search.time, Wording(search.query)});
    if (in_session) recent->session.push_back(query_terms(search.query));
    in_session &= !search.opens;
  }
  state_->change([&](Setting& setting) { setting.recent = recent; });
}

void Ranker::set_weights(const Weights& weights) {
  state_->change([&](Setting& setting) { setting.weights = weights; });
}

void Ranker::weigh(std::vector<Colleague> colleagues, Day today) {
  auto voices = std::make_shared<Voices>(
      state_->feed.assessor().assess(state_->index, colleagues, state_->setting->weights.trust, today));
  auto names = std::make_shared<std::vector<std::string>>(1, kOwnName);
  for (const Colleague& colleague : colleagues) {
    const auto index = static_cast<std::size_t>(colleague.author);
    names->resize(std::max(names->size(), index + 1));
    (*names)[index] =
        colleague.me ? "you on another device" : fmt::format("{} ({})", colleague.name, colleague.pool);
  }
  colleagues_ = std::move(colleagues);
  state_->change([&](Setting& setting) {
    setting.voices = voices;
    setting.names = names;
  });
}

}  // namespace waymark
