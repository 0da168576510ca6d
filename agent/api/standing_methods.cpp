// Expertise and trust, and what they rest on.
#include "activity/evidence.hpp"
#include "api/event_json.hpp"
#include "api/pool_json.hpp"
#include "pool/administration.hpp"
#include "text/clean.hpp"
#include "trust/practice.hpp"
#include "trust/voices.hpp"

namespace waymark::api {
namespace {

template <class Describe>
Json list_colleagues(const Profile& profile, Describe describe) {
  Json members = Json::array();
  for (const Colleague& colleague : profile.ranker().colleagues()) {
    if (colleague.me) continue;
    members.push_back({{"pool", colleague.pool}, {"id", colleague.id}, {"name", colleague.name}});
    members.back().update(describe(colleague));
  }
  return members;
}

Json describe(const Effort& effort) {
  return {{"success", rounded(effort.success)},
          {"pages", rounded(effort.pages)},
          {"queries", rounded(effort.queries)},
          {"seconds", rounded(effort.seconds)}};
}

Json with_past(Json json, std::optional<double> past) {
  if (past) json["past_performance"] = rounded(*past);
  return json;
}

std::vector<Url> read_urls(const Call& call, std::string_view key) {
  std::vector<Url> urls;
  if (const std::optional<JsonValue> given = call.params.find(key)) {
    for (const JsonValue& url : given->items(kMaxAnswers)) urls.push_back(read_url(url));
  }
  return urls;
}

std::size_t read_place(const Call& call, const Pool& pool) {
  const std::vector<Question>& questions = pool.roster().exercise().questions;
  if (questions.empty()) throw std::invalid_argument(pool.settings().name + " has no practice questions");
  return call.params["number"].integer(1, std::ssize(questions)) - 1;
}

void change_questions(const Call& call, Pool& pool, bool add) {
  std::vector<Question> questions = pool.roster().exercise().questions;
  if (add) {
    const std::optional<JsonValue> difficulty = call.params.find("difficulty");
    const Question question{clean_text(call.params["question"].text()), read_urls(call, "answers"),
                            read_urls(call, "near"),
                            difficulty ? static_cast<int>(difficulty->integer(0, kTopLevel)) : 1};
    if (question.text.empty() || question.answers.empty())
      throw std::invalid_argument("a question needs its words, and the URL of at least one answer");
    std::erase_if(questions, [&](const Question& other) { return other.text == question.text; });
    questions.push_back(question);
  } else {
    questions.erase(questions.begin() + static_cast<std::ptrdiff_t>(read_place(call, pool)));
  }
  set_questions(pool, std::move(questions), wall_clock());
}

void share_practice(Pool& pool) {
  Outcomes outcomes;
  add_practice(pool, outcomes);
  const std::optional<double> past = past_performance(outcomes);
  if (!past) throw std::invalid_argument("you have not tried enough questions yet");
  PoolSettings settings = pool.settings();
  settings.levels.practice = coarse_level(*past);
  pool.save(std::move(settings));
  pool.announce(wall_clock());
}

}  // namespace

Json expertise(const Call& call) {
  const auto profile = call.agent.profile.lock();
  OwnExpertise own = read_own_expertise(profile->db(), profile->weights().evidence);
  for (const Pool* pool : profile->pools()) add_practice(*pool, own.outcomes);
  const Searcher me{past_performance(own.outcomes), experience(own.habits), competence(own.habits)};
  return {{"me", with_past({{"score", rounded(expertise_score(me))},
                            {"experience", rounded(me.experience)},
                            {"competence", rounded(me.competence)},
                            {"sessions", own.sessions},
                            {"searches", std::lround(own.habits.searches)},
                            {"pages", std::lround(own.habits.pages)},
                            {"hours", rounded(own.habits.hours)},
                            {"usual", describe(own.usual)},
                            {"hardest", describe(own.hardest)}},
                           me.past_performance)},
          {"members", list_colleagues(*profile, [&](const Colleague& colleague) {
             Json levels{{"experience", colleague.levels.experience},
                         {"competence", colleague.levels.competence}};
             if (colleague.levels.practice) levels["practice"] = *colleague.levels.practice;
             return with_past({{"score", rounded(colleague.standing.score)},
                               {"levels", std::move(levels)},
                               {"factor", rounded(colleague.standing.factor)}},
                              colleague.standing.past_performance);
           })}};
}

Json trust(const Call& call) {
  const auto profile = call.agent.profile.lock();
  const TrustWeights& weights = profile->weights().trust;
  const Voices voices(profile->ranker().colleagues(), weights);
  return {{"members", list_colleagues(*profile, [&](const Colleague& colleague) {
             const Standing& of = colleague.standing;
             const Voice voice = voices.of(colleague.author);
             return Json{
                 {"trust", rounded(of.trust)},
                 {"belief", rounded(of.opinion.belief)},
                 {"disbelief", rounded(of.opinion.disbelief)},
                 {"uncertainty", rounded(of.opinion.uncertainty)},
                 {"prior", rounded(of.prior)},
                 {"agreed", rounded(of.in_all.agreed)},
                 {"disagreed", rounded(of.in_all.disagreed)},
                 {"with_me",
                  {{"agreed", rounded(of.with_me.agreed)}, {"disagreed", rounded(of.with_me.disagreed)}}},
                 {"copied", rounded(of.copied)},
                 {"vouched", rounded(of.vouched)},
                 {"hops", of.hops},
                 {"voice", rounded(voice.whole())},
                 {"earned", rounded(voice.earned)}};
           })}};
}

Json practice(const Call& call) {
  enum Action : std::uint8_t { kList, kAdd, kRemove, kStart, kDone, kShare };
  constexpr std::array<std::string_view, 6> kActions{"list", "add", "remove", "start", "done", "share"};
  const std::size_t action = read_choice(call.params["action"], kActions);
  const auto profile = call.agent.profile.lock();
  Pool& pool = profile->pool(call.params.text_or("pool"));
  pool.me();
  if (action == kAdd || action == kRemove) change_questions(call, pool, action == kAdd);
  if (action == kStart)
    start_practice(pool, pool.roster().exercise().questions[read_place(call, pool)], wall_clock());
  if (action == kDone) finish_practice(pool, wall_clock());
  if (action == kShare) share_practice(pool);
  call.agent.network.wake();
  return {{"questions", json_array(pool.roster().exercise().questions, [&](const Question& question) {
             Json json{{"question", question.text}, {"difficulty", question.difficulty}};
             if (const std::optional<Effort> effort = practice_result(pool, question))
               json["result"] = describe(*effort);
             return json;
           })}};
}

}  // namespace waymark::api
