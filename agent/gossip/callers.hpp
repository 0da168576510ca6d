// The connections that others make to this member: members, who lead exchanges, and newcomers at the door.
#pragma once

#include <map>
#include <set>

#include "gossip/links.hpp"

namespace waymark {

// Whether the holder of this key may connect at all.
bool may_connect(const Pool& pool, const CurveKey& key, Instant now);

class Callers {
 public:
  explicit Callers(GossipContext& context) : context_(context) {}

  // `key` is the one that the connection has proven.
  void on_message(const CallerId& id, const CurveKey& key, std::string_view bytes, Now now);

  // Asks each connected member to start an exchange, and returns their devices.
  std::vector<PublicKey> send_news(Millis now);

  // Returns when it is next due.
  Millis tick(Millis now);
  bool busy() const;
  // As far as is known: a connection is found to be lost only when News is sent on it.
  bool connected(const PublicKey& device) const { return callers_.contains(device); }
  // Whether an outcome for this device is still to come.
  bool expects(const PublicKey& device) const;

 private:
  struct Caller {
    CallerId id;
    std::string name;
    bool exchanging = false;
    std::optional<std::uint64_t> asked;  // The number of the News that it has yet to cover.
    Millis due{};
    std::chrono::days clock{};
  };
  using Entry = std::map<PublicKey, Caller>::iterator;

  std::optional<wire::Message> serve(const CallerId& id, const PublicKey& device,
                                     const wire::Message& request, Now now);
  void follow(const CallerId& id, const PublicKey& device, const wire::Message& request, Millis now);
  void note_parted(const PublicKey& device);
  void forget(Entry entry, const std::string& problem);
  wire::Message admit(const wire::Message& request, const CurveKey& key, Instant now);

  GossipContext& context_;
  std::set<PublicKey> parted_;           // The devices that have heard of this one's departure.
  std::map<PublicKey, Caller> callers_;  // By device: only its latest connection hears news.
};

}  // namespace waymark
