#include "support/collection.hpp"

#include "text/dates.hpp"

namespace waymark::test {
namespace {

using Kind = Sought::Kind;

// Without vowels, so that no stemmer changes a word.
constexpr std::string_view kLetters = "bcdfghjklmnpqrstvwxz";
constexpr int kPrefixes = 400;  // Words this far apart share their first three letters.
constexpr int kWords = 8 * kPrefixes;
constexpr int kIdentifiers = 40;
constexpr int kSites = 200;
constexpr int kUrlWords = 2;

constexpr std::string_view kGerman =
    "Die Kinder spielen heute nicht auf der Straße weil es schon seit dem frühen Morgen regnet und ihre "
    "Eltern möchten dass sie zuerst die Aufgaben für die Schule machen bevor sie mit ihren Freunden nach "
    "draußen gehen und am Abend wieder müde nach Hause kommen ";

std::string spelt(int word) {
  return {'q', kLetters[word % 20], kLetters[word / 20 % 20], kLetters[word / kPrefixes], 'x'};
}

int second_part(int first) { return first * 7 + 3; }
std::string host(int site) { return "h" + std::to_string(site) + ".example"; }

std::string written(const Sought& sought) {
  const int first = sought.words.front();
  std::string text = spelt(first);
  if (sought.kind == Kind::site) return "site:" + host(first);
  if (sought.kind == Kind::prefix) text.resize(3);
  if (sought.kind == Kind::identifier) text += '_' + spelt(sought.words.back());
  if (sought.kind == Kind::phrase) {
    for (const int word : std::span(sought.words).subspan(1)) text += ' ' + spelt(word);
    text = '"' + text + '"';
  }
  return (sought.in_title ? "title:" : "") + text;
}

bool wants_words(const Demand& demand) {
  return demand.need == Need::required &&
         std::ranges::any_of(demand.any, [](const Sought& sought) { return sought.kind != Kind::site; });
}

}  // namespace

std::string RandomQuery::text() const {
  std::string text;
  if (after) text += " after:" + format_time(*after);
  if (before) text += " before:" + format_time(*before);
  for (const Demand& demand : demands) {
    const char* lead = demand.need == Need::optional ? " " : demand.need == Need::required ? " +" : " -";
    for (const Sought& sought : demand.any) text += std::exchange(lead, " OR ") + written(sought);
  }
  return text;
}

bool RandomQuery::prefix() const {
  return !demands.empty() && demands.back().any.back().kind == Kind::prefix;
}

Collection::Collection(std::uint32_t seed) : random_(seed), pages_with_(kWords) {
  for (const int size : {11'000, 4000, 900, 99, 1}) {
    const int usual_length = size > 1000 ? 8 + below(24) : 2 + below(150);
    for (int page = 0; page < size; ++page) add_page(usual_length);
    shelf.follow();
  }
  const int run = below(10'000);
  for (int id = 1; id < std::ssize(pages_); ++id) {
    pages_[id].live = below(12) != 0 && (id < run || id > run + 100);
    if (!pages_[id].live) shelf.retire(static_cast<PageId>(id));
  }
  shelf.follow();
}

// By Zipf's law.
int Collection::word() { return static_cast<int>(std::pow(kWords, below(1 << 20) / double{1 << 20})) - 1; }

// Few enough that visits and the ends of periods often share a minute.
Instant Collection::time() {
  return kNow - std::chrono::days(below(200)) - std::chrono::seconds(20 * below(4));
}

Collection::Tokens Collection::tokens(int count) {
  Tokens made;
  while (std::ssize(made) < count) {
    Token token{word()};
    if (token.word < kIdentifiers && below(12) == 0) token.second = second_part(token.word);
    made.insert(made.end(), below(40) == 0 ? 1 + below(30) : 1, token);
  }
  return made;
}

void Collection::add_page(int usual_length) {
  Page page{tokens(below(4)), tokens(below(usual_length * (below(50) == 0 ? 20 : 2))), word() % kSites};
  for (int visits = below(4); visits > 0; --visits) page.visits.push_back(time());
  std::ranges::sort(page.visits);
  // Copies tie.
  if (pages_.size() > 1 && below(20) == 0) page = pages_[1 + below(std::min<int>(pages_.size() - 1, 50))];

  const int id = static_cast<int>(pages_.size());
  const auto write = [&](const Tokens& tokens) {
    std::string text;
    for (const Token token : tokens) {
      text += spelt(token.word) + (token.second < 0 ? " " : '_' + spelt(token.second) + ' ');
      for (const int word : {token.word, token.second}) {
        if (word >= 0 && (pages_with_[word].empty() || pages_with_[word].back() != id))
          pages_with_[word].push_back(id);
      }
    }
    return text;
  };
  const std::string_view lead = page.text.size() < 15 && below(5) == 0 ? kGerman : "";
  page.length =
      kTitleRepeats * page.title.size() + std::ranges::count(lead, ' ') + page.text.size() + kUrlWords;
  shelf.add({write(page.title), std::string(lead) + write(page.text), "https://" + host(page.site) + '/',
             page.visits, static_cast<std::uint8_t>(below(6) == 0 ? below(11) : 0)});
  pages_.push_back(std::move(page));
}

Sought Collection::sought(Need need) {
  const int dice = below(need == Need::optional ? 10 : 18);
  if (dice < 9) return {Kind::word, {word()}, need != Need::optional && below(6) == 0};
  if (dice == 9) {
    const int first = word() % kIdentifiers;
    return {Kind::identifier, {first, second_part(first)}, need != Need::optional && below(6) == 0};
  }
  if (dice < 13) return {Kind::site, {word() % kSites}};
  Sought phrase{Kind::phrase, {}, below(6) == 0};
  const Page& page = pages_[1 + below(static_cast<int>(pages_.size()) - 1)];
  const Tokens& source = phrase.in_title ? page.title : page.text;
  for (int at = below(4), left = 2 + below(2); left > 0; --left, ++at)
    phrase.words.push_back(at < std::ssize(source) ? source[at].word : word());
  return phrase;
}

RandomQuery Collection::query() {
  RandomQuery query;
  if (below(8) == 0) query.after = time();
  if (below(8) == 0) query.before = time();
  const bool dated = query.after || query.before;
  const bool plain = below(3) == 0;
  for (int left = below(below(10) == 0 ? 20 : 4) + (dated ? 0 : 1); left > 0; --left) {
    const bool may_exclude = dated || !query.demands.empty();
    Demand demand{plain || below(2) == 0 ? Need::optional : Need::required};
    if (!plain && may_exclude && below(5) == 0) demand.need = Need::excluded;
    do {
      demand.any.push_back(sought(demand.need));
    } while (demand.need != Need::excluded && below(5) == 0);
    // Sites in a row mean either.
    const bool after_site = !query.demands.empty() && query.demands.back().any.back().kind == Kind::site;
    if (!after_site || demand.any.front().kind != Kind::site) query.demands.push_back(std::move(demand));
  }
  if (below(7) == 0)
    query.demands.push_back({below(3) == 0 ? Need::required : Need::optional, {{Kind::prefix, {word()}}}});
  return query;
}

RandomQuery Collection::plain_query() {
  std::map<int, Need> needs;
  for (int left = 1 + below(5); left > 0; --left)
    needs[word()] = below(5) == 0 ? Need::required : Need::optional;
  RandomQuery query;
  for (const auto& [word, need] : needs) query.demands.push_back({need, {{Kind::word, {word}}}});
  return query;
}

bool Collection::occurs(const Sought& sought, const Tokens& tokens) {
  const int first = sought.words.front();
  for (const Token *start = tokens.data(), *end = start + tokens.size(); start != end; ++start) {
    if (start->word != first && start->second != first) continue;
    if (sought.kind == Kind::identifier && start->has(sought.words.back())) return true;
    const Token* next = start;
    if (std::ranges::all_of(sought.words, [&](int word) { return next != end && next++->has(word); }))
      return true;
  }
  return false;
}

void Collection::mark(const Sought& sought, std::vector<char>& pages) const {
  const int first = sought.words.front();
  if (sought.kind == Kind::site) {
    for (std::size_t id = 1; id < pages_.size(); ++id) pages[id] = pages[id] || pages_[id].site == first;
  } else if (sought.kind == Kind::prefix) {
    for (int word = first % kPrefixes; word < kWords; word += kPrefixes) {
      for (const int id : pages_with_[word]) pages[id] = true;
    }
  } else {
    const bool anywhere = sought.words.size() == 1 && !sought.in_title;
    for (const int id : pages_with_[first]) {
      if (anywhere || occurs(sought, pages_[id].title) ||
          (!sought.in_title && occurs(sought, pages_[id].text)))
        pages[id] = true;
    }
  }
}

std::vector<PageId> Collection::matches(const RandomQuery& query) const {
  std::vector<char> refused(pages_.size());
  std::vector<char> optional(pages_.size());
  bool wants_optional = false;
  for (const Demand& demand : query.demands) {
    std::vector<char> has(pages_.size());
    for (const Sought& sought : demand.any) mark(sought, demand.need == Need::optional ? optional : has);
    wants_optional = wants_optional || demand.need == Need::optional;
    for (std::size_t id = 1; id < has.size() && demand.need != Need::optional; ++id)
      refused[id] = refused[id] || (has[id] != 0) != (demand.need == Need::required);
  }
  wants_optional = wants_optional && std::ranges::none_of(query.demands, wants_words);
  const bool dated = query.after || query.before;
  const auto in_period = [&](Instant time) {
    return time >= query.after.value_or(Instant()) && time < query.before.value_or(kEndOfTime);
  };
  std::vector<PageId> ids;
  for (std::size_t id = 1; id < pages_.size(); ++id) {
    if (!pages_[id].live || refused[id] || (wants_optional && !optional[id])) continue;
    if (!dated || std::ranges::any_of(pages_[id].visits, in_period)) ids.push_back(static_cast<PageId>(id));
  }
  return ids;
}

std::vector<double> Collection::scores(const RandomQuery& query, Model model) const {
  Counts all{static_cast<double>(pages_.size() - 1)};
  for (const Page& page : pages_) all.words += page.length;
  const LengthFactors factors = length_factors(model, all.words / all.pages);
  std::vector<double> scores(pages_.size());
  for (const Demand& demand : query.demands) {
    const int word = demand.any.front().words.front();
    const std::vector<int>& ids = pages_with_[word];
    Counts term{static_cast<double>(ids.size())};
    std::vector<std::uint32_t> counts(ids.size());
    for (std::size_t at = 0; at < ids.size(); ++at) {
      for (const Token token : pages_[ids[at]].title) counts[at] += token.has(word) ? kTitleRepeats : 0;
      for (const Token token : pages_[ids[at]].text) counts[at] += token.has(word) ? 1 : 0;
      term.words += counts[at];
    }
    const TermScorer scorer(model, all, term, 1);
    for (std::size_t at = 0; at < ids.size(); ++at)
      scores[ids[at]] += scorer.score(counts[at], factors[norm_of(pages_[ids[at]].length)]);
  }
  return scores;
}

}  // namespace waymark::test
