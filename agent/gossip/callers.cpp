#include "gossip/callers.hpp"

#include <algorithm>

#include "gossip/answer.hpp"
#include "pool/content_codec.hpp"
#include "pool/door.hpp"

namespace waymark {

bool may_connect(const Pool& pool, const CurveKey& key, Instant now) {
  return pool.roster().device_at(key) != nullptr || awaits(pool, key, now);
}

void Callers::on_message(const CallerId& id, const CurveKey& key, std::string_view bytes, Now now) {
  std::optional<wire::Message> reply;
  try {
    const wire::Message request = decode(bytes);
    const MemberDevice* device = context_.pool.roster().device_at(key);
    reply =
        device != nullptr ? serve(id, PublicKey(device->key), request, now) : admit(request, key, now.wall);
  } catch (const std::invalid_argument& error) {
    reply = refusal(error.what());
  } catch (const std::runtime_error&) {
    // The error's own text would name this machine's files.
    reply = refusal("its agent cannot use its database");
  }
  if (reply) context_.transport.reply(id, encode(*std::move(reply)));
}

std::optional<wire::Message> Callers::serve(const CallerId& id, const PublicKey& device,
                                            const wire::Message& request, Now now) {
  Replica& replica = context_.pool.replica();
  Meeting meeting{replica, device, day_of(now.wall), context_.traffic};
  context_.patience.charge(meeting, now.steady);
  if (!meeting.peer_has_ended()) follow(id, device, request, now.steady);
  if (request.has_done()) return std::nullopt;
  wire::Message reply = answer(meeting, request);
  if (const auto caller = callers_.find(device); caller != callers_.end()) {
    caller->second.clock = meeting.clock.value_or(caller->second.clock);
    // The one who has gone is told no more news, and the other may hang up without a word.
    if (meeting.peer_has_ended() || (request.has_farewell() && !replica.has_undelivered()))
      forget(caller, meeting.peer_has_ended() ? "it is no longer a member" : "");
  }
  if (request.has_farewell() && context_.pool.is_last_listener()) note_parted(device);
  context_.patience.charge(meeting, now.steady);
  return reply;
}

void Callers::note_parted(const PublicKey& device) {
  Pool& pool = context_.pool;
  parted_.insert(device);
  for (const Member& member : pool.roster().members()) {
    if (!std::ranges::all_of(member.devices, [&](const PublicKey& key) { return parted_.contains(key); }))
      return;
  }
  if (pool.replica().has_undelivered()) return;
  PoolSettings settings = pool.settings();
  settings.listen.reset();
  settings.address.reset();
  pool.save(std::move(settings));
}

void Callers::follow(const CallerId& id, const PublicKey& device, const wire::Message& request, Millis now) {
  const Roster& roster = context_.pool.roster();
  Caller& caller = callers_[device];
  if (caller.id != id && caller.asked) {
    // News went to a connection that this one replaces.
    wire::Message news;
    news.mutable_news()->set_number(*caller.asked);
    context_.transport.reply(id, encode(news));
  }
  caller.id = id;
  caller.name = roster.owner(*roster.device(device)).name;
  caller.due = now + kAnswerTimeout;
  caller.exchanging = !request.has_done();
  if (caller.exchanging) return;
  if (caller.asked <= request.done().number()) caller.asked.reset();
  context_.report({device, caller.name, "", request.done().number(), caller.clock});
}

void Callers::forget(Entry entry, const std::string& problem) {
  const Outcome outcome{entry->first, entry->second.name, problem, context_.epoch};
  callers_.erase(entry);
  context_.report(outcome);
}

wire::Message Callers::admit(const wire::Message& request, const CurveKey& key, Instant now) {
  if (!request.has_join()) return refusal("only members may ask that");
  const std::optional<Admission> admission = read_admission(request.join().admission());
  require(admission && curve_key(admission->invitation) == key);
  waymark::admit(
      context_.pool,
      {admission.value_or(Admission()), open_record(context_.pool.replica().pool(), request.join().device())},
      now);
  wire::Message welcome;
  welcome.mutable_welcome();
  return welcome;
}

std::vector<PublicKey> Callers::send_news(Millis now) {
  const Roster& roster = context_.pool.roster();
  wire::Message news;
  news.mutable_news()->set_number(context_.epoch);
  const std::string bytes = encode(news);
  std::vector<PublicKey> told;
  for (auto next = callers_.begin(); next != callers_.end();) {
    const auto entry = next++;
    auto& [device, caller] = *entry;
    if (!context_.transport.reply(caller.id, bytes)) {
      forget(entry, "the connection was lost");
    } else if (roster.device(device) == nullptr || roster.has_ended(device)) {
      // This last news makes it call, and so learn why.
      forget(entry, "it is no longer a member");
    } else {
      if (!caller.asked && !caller.exchanging) caller.due = now + kAnswerTimeout;
      caller.asked = context_.epoch;
      told.push_back(device);
    }
  }
  return told;
}

Millis Callers::tick(Millis now) {
  Millis due = Millis::max();
  for (auto& [device, caller] : callers_) {
    if (!caller.exchanging && !caller.asked) continue;
    if (caller.due > now) {
      due = std::min(due, caller.due);
      continue;
    }
    caller.exchanging = false;
    caller.asked.reset();
    context_.report({device, caller.name, "it did not answer in time", context_.epoch});
  }
  return due;
}

bool Callers::expects(const PublicKey& device) const {
  const auto caller = callers_.find(device);
  return caller != callers_.end() && caller->second.asked;
}

bool Callers::busy() const {
  return std::ranges::any_of(callers_, [](const auto& entry) { return entry.second.exchanging; });
}

}  // namespace waymark
