#include "gossip/callers.hpp"

#include <algorithm>

#include "pool/content_codec.hpp"

namespace waymark {

bool may_connect(const Pool& pool, const CurveKey& key, Instant now) {
  return pool.roster().device_at(key) || pool.roster().awaits(key, pool.device().public_key(), day_of(now));
}

void Callers::on_message(const CallerId& id, const CurveKey& key, std::string_view bytes, Now now) {
  std::optional<wire::Message> reply;
  try {
    const wire::Message request = decode(bytes);
    const std::optional<Peer> peer = context_.pool.roster().device_at(key);
    reply = peer ? serve(id, *peer, request, now.steady) : admit(request, key, now.wall);
  } catch (const std::invalid_argument& error) {
    reply = refusal(error.what());
  } catch (const std::runtime_error&) {
    // The error's own text would name this machine's files.
    reply = refusal("its agent cannot use its database");
  }
  if (reply) context_.transport.reply(id, encode(*std::move(reply)));
}

std::optional<wire::Message> Callers::serve(const CallerId& id, const Peer& peer,
                                            const wire::Message& request, Millis now) {
  Caller& caller = callers_[peer.device];
  if (caller.id != id && caller.asked) {
    // News went to a connection that this one replaces.
    wire::Message news;
    news.mutable_news()->set_number(*caller.asked);
    context_.transport.reply(id, encode(news));
  }
  caller.id = id;
  caller.name = peer.name;
  caller.due = now + kAnswerTimeout;
  caller.exchanging = !request.has_done();
  if (caller.exchanging) return answer(context_.pool.replica(), request, context_.traffic);
  if (caller.asked <= request.done().number()) caller.asked.reset();
  context_.report({peer.device, peer.name, "", request.done().number()});
  return std::nullopt;
}

wire::Message Callers::admit(const wire::Message& request, const CurveKey& key, Instant now) {
  if (!request.has_join()) return refusal("only members may ask that");
  Pool& pool = context_.pool;
  const std::optional<Admission> admission = read_admission(request.join().admission());
  std::optional<Record> device = open_record(pool.replica().pool(), request.join().device());
  if (!admission || !device || curve_key(admission->invitation) != key ||
      !pool.admit(*admission, *std::move(device), now)) {
    return refusal("the invitation has been used or has expired");
  }
  wire::Message welcome;
  welcome.mutable_welcome();
  return welcome;
}

std::vector<PublicKey> Callers::send_news(Millis now) {
  wire::Message news;
  news.mutable_news()->set_number(context_.epoch);
  const std::string bytes = encode(news);
  std::vector<PublicKey> told;
  for (auto entry = callers_.begin(); entry != callers_.end();) {
    auto& [device, caller] = *entry;
    if (!context_.transport.reply(caller.id, bytes)) {
      caller.asked.reset();
      context_.report({device, caller.name, "the connection was lost", context_.epoch});
      entry = callers_.erase(entry);
      continue;
    }
    if (!caller.asked && !caller.exchanging) caller.due = now + kAnswerTimeout;
    caller.asked = context_.epoch;
    told.push_back(device);
    ++entry;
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
