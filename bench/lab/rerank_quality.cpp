#include "lab/rerank_quality.hpp"

#include <deque>

#include "lab/local_pool.hpp"
#include "lab/measures.hpp"
#include "lab/trust_baselines.hpp"
#include "sharing/cut_query.hpp"

namespace waymark::lab {
namespace {

struct SimulatedMember {
  explicit SimulatedMember(std::uint64_t of_keys) : seed(of_keys), profile("", seeded_random(seed)) {}

  std::uint64_t seed;
  Profile profile;
  Pool* pool = nullptr;
  std::vector<const LoggedSearch*> history;
  std::vector<std::size_t> asks;
};

using Members = std::map<std::string, SimulatedMember>;

// Whoever has no inviter in the table was invited by the founder, who is made up if it names none.
void form_pool(Members& members, const Table& invitations, Instant now) {
  const auto member = [&](const std::string& name) -> SimulatedMember& {
    return members.try_emplace(name, members.size()).first->second;
  };
  std::string founder;
  for (const auto& [name, columns] : invitations) {
    member(name);
    if (!invitations.contains(columns.at(0))) founder = name;
  }
  member(founder).pool = &found_pool(member(founder).profile, founder, now);
  std::multimap<std::string, std::string> invited;
  for (const auto& [name, unused] : members) {
    const auto row = invitations.find(name);
    const bool named = row != invitations.end() && members.contains(row->second.at(0));
    if (name != founder) invited.emplace(named ? row->second.at(0) : founder, name);
  }
  std::size_t joined = 1;
  for (std::deque<std::string> queue{founder}; !queue.empty(); queue.pop_front()) {
    for (auto [edge, end] = invited.equal_range(queue.front()); edge != end; ++edge, ++joined) {
      SimulatedMember& newcomer = member(edge->second);
      newcomer.pool = &join_pool(*member(queue.front()).pool, newcomer.profile, edge->second, now);
      queue.push_back(edge->second);
    }
  }
  if (joined != members.size()) throw std::invalid_argument("invitations.tsv has a cycle");
}

// What the members' agents would send. Their signatures are not checked again by each receiver.
std::vector<Record> all_records(Members& members) {
  std::map<RecordKey, Record> records;
  for (auto& [name, member] : members) {
    Replica& replica = member.pool->replica();
    for (const StoredKey& stored : replica.tree().keys("")) {
      if (records.contains(stored.key)) continue;
      if (auto record = reread_record(replica.pool(), replica.bytes(stored.key).value_or(""))) {
        records.emplace(stored.key, *std::move(record));
      }
    }
  }
  std::vector<Record> list;
  list.reserve(records.size());
  for (auto& [key, record] : records) list.push_back(std::move(record));
  return list;
}

// What automatic sharing would send, if every site were in scope and every page public.
void share_cut(SimulatedMember& member, Instant now) {
  std::vector<Record> records;
  for (const auto& [time, query, url, title, weight, text] :
       member.profile.db().rows<Instant, std::string, std::string, std::string, int, std::string>(
           "SELECT time, query, m.url, m.title, weight, (SELECT group_concat(title || ' ' || snippet, ' ') "
           "FROM results WHERE url = m.url) FROM own_marks AS m JOIN searches ON searches.id = search "
           "WHERE found_by IS NULL")) {
    const CutQuery cut = cut_query(query, Vocabulary(text));
    if (cut.enough && !cut.breaks_negation && (weight > 0 || cut.whole))
      records.push_back(member.pool->seal_mark({cut.text, parse_url(url).value_or(Url()), title, weight},
                                               day_of(time), now));
  }
  member.pool->publish(std::move(records));
}

Answer answer_search(const Profile& profile, const LoggedSearch& search) {
  std::vector<Result> given;
  given.reserve(search.urls.size());
  for (const std::string& url : search.urls) {
    const ShownResult* shown = search.shown_at(std::ssize(given) + 1);
    given.push_back(shown == nullptr ? Result{url} : Result{url, shown->title, shown->snippet});
  }
  return {search.id, profile.ranker().rank(search.query(), std::move(given), search.time())};
}

}  // namespace

Json rerank_quality(const std::filesystem::path& folder, const RerankOptions& options, const Weights& weights,
                    const std::filesystem::path& out) {
  const bool leave_out = options.leave_out;
  const std::vector<LoggedSearch> history = read_searches(folder / "history.jsonl");
  const std::vector<LoggedSearch> searches = read_searches(folder / "searches.jsonl");
  Members members;
  Instant now;
  for (const LoggedSearch& search : history) {
    members.try_emplace(search.member, members.size()).first->second.history.push_back(&search);
    now = std::max(now, search.time());
  }
  for (std::size_t index = 0; index < searches.size(); ++index) {
    members.try_emplace(searches[index].member, members.size()).first->second.asks.push_back(index);
  }
  form_pool(members, read_table(folder / "invitations.tsv"), now);
  for (auto& [name, member] : members) {
    member.profile.set_weights(weights);
    std::vector<Event> events;
    for (const LoggedSearch* search : member.history)
      std::ranges::copy(search->events, std::back_inserter(events));
    member.profile.record({"lab", true}, events, Change::bulk);
    options.cut ? share_cut(member, now) : share_everything(member.profile, *member.pool, now);
  }
  const std::vector<Record> records = all_records(members);

  std::vector<Answer> answers(searches.size());
  std::vector<Answer> engines(searches.size());
  const Profile nobody("", seeded_random(0));
  for (std::size_t index = 0; index < searches.size(); ++index)
    engines[index] = answer_search(nobody, searches[index]);
  if (!options.baseline.empty()) {
    answers = answer_by_reputation(options.baseline, records, searches, weights);
    members.clear();
  }
  for (; !members.empty(); members.erase(members.begin())) {
    SimulatedMember& member = members.begin()->second;
    if (member.asks.empty()) continue;
    // The same keys come from the same seed, so this is the member without their past.
    SimulatedMember afresh(member.seed);
    SimulatedMember& asker = leave_out ? afresh : member;
    if (leave_out) {
      afresh.pool = &afresh.profile.prepare_pool({.pool = member.pool->replica().pool()});
      afresh.pool->save(member.pool->settings());
      afresh.profile.set_weights(weights);
    }
    std::vector<Record> arriving = records;
    asker.pool->replica().add(arriving);
    asker.profile.absorb();
    asker.profile.settle();
    std::ranges::stable_sort(member.asks, {}, [&](std::size_t index) { return searches[index].time(); });
    for (const std::size_t index : member.asks) {
      answers[index] = answer_search(asker.profile, searches[index]);
      // The search, without what came of it.
      asker.profile.record({"lab", true}, std::span(searches[index].events).first(2), Change::bulk);
    }
  }

  std::ofstream file = create_file(out);
  for (const Answer& answer : answers) {
    file << to_text({{"id", answer.id},
                     {"urls", json_array(answer.results, [](const Result& r) { return r.url; })}})
         << '\n';
  }
  file.close();
  Json figures{{"waymark", measure(folder, answers)}, {"engine", measure(folder, engines)}};
  figures["waymark"].update(compare(folder, answers, engines));
  return figures;
}

}  // namespace waymark::lab
