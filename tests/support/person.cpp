#include "support/person.hpp"

#include "os/process.hpp"

namespace waymark::test {

Url url(const std::string& text) {
  const std::optional<Url> parsed = parse_url(text);
  if (!parsed) throw std::invalid_argument("not a URL: " + text);
  return *parsed;
}

std::string result(int rank) { return "https://r" + std::to_string(rank) + ".example/"; }

Strings results(int count) {
  Strings urls;
  for (int rank = 1; rank <= count; ++rank) urls.push_back(result(rank));
  return urls;
}

Person::Person(std::uint64_t seed, const std::filesystem::path& file) : profile(file, seeded_random(seed)) {}

Fate Person::send(Event event) {
  sent.push_back(std::move(event));
  const Fate fate = profile.record(source, {&sent.back(), 1}).front();
  profile.settle();
  return fate;
}

std::string Person::search(const std::string& query) {
  const std::string visit = open("https://engine.example/search", "", How::typed);
  Search search{"engine", query};
  for (int rank = 1; rank <= 10; ++rank)
    search.results.push_back({url(result(rank)), "Listed title", "", rank, rank});
  send({next_id(), visit, now, EventType::search, 0, search});
  return visit;
}

std::string Person::open(const std::string& address, const std::string& from, How how,
                         const std::string& via) {
  const std::string visit = next_id();
  now += 1s;
  send({next_id(), visit, now, EventType::visit, 0,
        Arrival{.url = url(address), .via = parse_url(via), .from = from, .how = how}});
  return visit;
}

void Person::stay(const std::string& visit, Millis span) {
  now += span;
  send({next_id(), visit, now, EventType::attention, static_cast<double>(span.count())});
}

void Person::act(const std::string& visit, EventType type) { send({next_id(), visit, now, type}); }

std::string Person::read(const std::string& address, const std::string& from, Millis span) {
  const std::string visit = open(address, from);
  stay(visit, span);
  act(visit, EventType::leave);
  return visit;
}

void Person::find(const std::string& query, const std::string& address) {
  now += 24h;
  read(address, search(query), 120s);
}

void Person::bounce(const std::string& query, const std::string& address) {
  now += 24h;
  const std::string page = search(query);
  read(address, page, 2s);
  read("https://neutral.example/", page, 12s);
}

Trail Person::trail(const std::string& search) {
  return read_trail(profile.db(),
                    SearchId{profile.db().count("SELECT id FROM visits WHERE uid = ?", search)});
}

int Person::weight(const std::string& search, const std::string& address) {
  return static_cast<int>(profile.db().count("SELECT weight FROM own_marks WHERE search = ? AND url = ?",
                                             trail(search).search, address));
}

std::vector<Result> Person::rank(const std::string& query, const Strings& urls) {
  std::vector<Result> given;
  given.reserve(urls.size());
  for (const std::string& address : urls) given.push_back({address});
  profile.absorb();
  profile.settle();
  return profile.ranker().rank(query, given, now);
}

Strings Person::order(const std::string& query, const Strings& urls) {
  Strings ordered;
  for (const Result& ranked : rank(query, urls)) ordered.push_back(ranked.url);
  return ordered;
}

Standing Person::standing_of(const std::string& name) {
  profile.absorb();
  profile.settle();
  for (const Colleague& colleague : profile.ranker().colleagues()) {
    if (colleague.name == name) return colleague.standing;
  }
  throw std::invalid_argument("no colleague " + name);
}

void Person::found(const std::string& name) { pool = &lab::found_pool(profile, name, now); }

void Person::join(Person& inviter, const std::string& name, InvitationKind kind) {
  pool = &lab::join_pool(*inviter.pool, profile, name, now, kind);
  lab::exchange(pool->replica(), inviter.pool->replica());
}

std::vector<OutboxMark> Person::outbox() { return profile.outbox(*pool).list("", 0, 1000); }

void Person::share_with(Person& other) {
  lab::share_everything(profile, *pool, now);
  lab::exchange(pool->replica(), other.pool->replica());
}

Scratch::Scratch() : path(os::make_temporary_folder("waymark-test-")) {}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace waymark::test
