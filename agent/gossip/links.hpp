// The connections that this member makes. It keeps a few open, so that news travels at once in both
// directions even if it cannot be dialled itself, and each round exchanges with one member chosen at random.
#pragma once

#include <functional>
#include <map>

#include "gossip/backoff.hpp"
#include "gossip/exchange.hpp"
#include "gossip/patience.hpp"
#include "gossip/transport.hpp"
#include "pool/pool.hpp"

namespace waymark {

// Long enough for a member to answer while its agent is busy with an import.
inline constexpr Millis kAnswerTimeout = std::chrono::seconds(20);

// How a problem starts that is not the other device's doing.
inline constexpr std::string_view kOwnFault = "this machine cannot use its database";

// How an exchange with a device ended. It took in all that was asked for up to `epoch`.
struct Outcome {
  PublicKey device{};
  std::string name;
  std::string problem;  // Empty if it was completed.
  std::uint64_t epoch = 0;
  std::chrono::days clock{};  // If it was completed, how far the device's date is ahead.
};

// What is known of the way to a device, since this agent started.
struct Reach {
  Peer peer;  // It has no addresses if it does not listen.
  bool connected = false;
  std::string problem;          // With the latest attempt.
  std::optional<Instant> last;  // When an exchange last ended well.
  std::chrono::days clock{};    // How far its date is ahead of this one.
};

// What both directions of a pool's gossip work with.
struct GossipContext {
  Pool& pool;
  Transport& transport;
  std::function<void(const Outcome&)> report;
  Traffic traffic;
  Patience patience;
  Instant wall;             // At the latest tick.
  std::uint64_t epoch = 0;  // Rises with each request to sync.
};

class Links {
 public:
  Links(GossipContext& context, const Random& random) : context_(context), random_(random) {}

  void on_connected(const PublicKey& device);
  void on_message(const PublicKey& device, std::string_view bytes, Millis now);
  void on_lost(const PublicKey& device, const std::string& problem, Millis now);

  // The device may be at this address, whatever its card says. It is dialled there too, at once.
  void hint(const PublicKey& device, const Address& address, Millis now);
  // There may be a way now to those who could not be reached.
  void end_pauses(Millis now);
  // Drops every connection and every pause: none of them holds after sleep, or on another network.
  void start_afresh(Millis now);

  // Each asks for exchanges, which `tick` starts.
  void want_open();
  void want_random(Millis now);
  std::vector<PublicKey> want_all();

  // Returns when it is next due. With `resting`, it hangs up on all that is not under way, and dials nobody.
  Millis tick(Millis now, bool resting);
  bool busy() const;
  bool connected(const PublicKey& device) const;
  // Whether an outcome for this device is still to come.
  bool expects(const PublicKey& device) const;

 private:
  enum class State : std::uint8_t { closed, dialling, open };
  struct Link {
    Peer peer;
    std::vector<Address> hints;  // Oldest first.
    bool is_public = false;
    State state = State::closed;
    bool wanted = false;
    bool parting = false;  // The device has lost its access, and the link stays only to tell it so.
    std::optional<Exchange> exchange;
    std::uint64_t epoch = 0;      // At the start of the exchange, as is
    std::uint64_t covers = 0;     // this copy of
    std::uint64_t last_news = 0;  // the number in the other's latest News.
    Millis opened{};
    Millis due{};  // When closed, the earliest retry; otherwise the deadline for an answer.
    Backoff backoff;

    bool awaiting() const { return state == State::dialling || exchange; }
  };

  void follow_roster(Millis now);
  void advance(Link& link, Millis now);
  void close(Link& link);
  void fail(Link& link, const std::string& problem, Millis now);
  void keep_a_few(std::size_t count, Millis now);
  std::vector<Link*> select(const std::function<bool(const Link&)>& wanted);

  GossipContext& context_;
  const Random& random_;
  std::map<PublicKey, Link> links_;
  std::uint64_t roster_version_ = 0;
};

}  // namespace waymark
