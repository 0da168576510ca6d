#include "doctor/pool_checks.hpp"

#include <fmt/format.h>

#include <cctype>

#include "network/addresses.hpp"

namespace waymark {
namespace {

using State = Check::State;

constexpr const char* kOwnCure =
    "Free some space on this machine's disk, or mend its database: `waymark doctor` checks both.";

std::string for_shell(const std::string& word) {
  const auto plain = [](unsigned char one) { return std::isalnum(one) != 0 || one == '-' || one == '_'; };
  if (std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char one : word) quoted += one == '\'' ? std::string("'\\''") : std::string(1, one);
  return quoted + "'";
}

std::string listen_command(const Reachability& pool, const std::string& arguments) {
  return fmt::format("`waymark pool listen {}{}`", arguments,
                     pool.name.empty() ? "" : " --pool " + for_shell(pool.name));
}

std::string listed(const std::vector<Address>& addresses) {
  std::string text;
  for (const Address& address : addresses) text += (text.empty() ? "" : ", ") + address.text();
  return text;
}

std::string forwarding(const Reachability& pool, std::uint16_t port) {
  return fmt::format("have your router forward TCP port {} to this machine, and run {}", port,
                     listen_command(pool, fmt::format("'*:{0}' --address YOUR-PUBLIC-HOST:{0}", port)));
}

// A newcomer has to dial a member, so a server cannot simply join those who are behind NAT.
std::string server(const Reachability& pool, std::uint16_t port) {
  if (pool.contacts.empty()) {
    return "leave this pool, create it on an always-on machine that has a public address, with "
           "`waymark pool create NAME --listen '*:7470'`, and join it from here";
  }
  return fmt::format(
      "have an always-on machine that has a public address join through a tunnel: run "
      "`ssh -R 7471:127.0.0.1:{} SERVER` and {} before you invite it, as docs/networks.md describes",
      port, listen_command(pool, fmt::format("'*:{}' --address 127.0.0.1:7471", port)));
}

// For a member whom the whole internet cannot dial.
Check narrow_listening(const Reachability& pool, const Address& listen) {
  Check check{.subject = "listening", .state = State::warning};
  const Span span = span_of(pool.addresses);
  if (span == Span::machine && listen.wildcard()) {
    check.finding = "Nobody on another machine can reach you: this one is on no network.";
    check.cure = "Connect it to one before you invite anybody.";
  } else if (span == Span::machine) {
    check.finding = "Nobody on another machine can reach you: your address is a loopback one.";
    check.cure = "Run " + listen_command(pool, fmt::format("'*:{}'", listen.port)) + ".";
  } else if (span == Span::lan) {
    check.finding = "Only members on this LAN or VPN can reach you: your addresses are private.";
    check.cure = fmt::format("For members elsewhere, {}; or {}.", forwarding(pool, listen.port),
                             server(pool, listen.port));
  } else if (span == Span::carrier) {
    check.finding =
        "Only members on this LAN or VPN can reach you: 100.64.0.0/10 is a VPN's, or is behind your "
        "provider's "
        "NAT, where no port can be forwarded.";
    check.cure = fmt::format("For members elsewhere, {}.", server(pool, listen.port));
  } else {
    check.finding = fmt::format(
        "From outside this LAN only members with IPv6 can reach you, and only if your router lets TCP port "
        "{} in.",
        listen.port);
    check.cure =
        fmt::format("For the others, {}; or {}.", forwarding(pool, listen.port), server(pool, listen.port));
  }
  return check;
}

Check check_listening(const Reachability& pool) {
  if (!pool.problem.empty()) {
    return {"listening", State::failed, "Nobody can reach you: " + pool.problem + ".",
            "The agent keeps trying. To listen elsewhere, run " + listen_command(pool, "'*:PORT'") +
                " with a free port."};
  }
  const auto any_other = [&](Span least) {
    return std::ranges::any_of(pool.contacts, [&](const Contact& contact) {
      return contact.listens() && span_of(contact.reach.peer.addresses) >= least;
    });
  };
  if (!pool.listen && any_other(Span::machine)) {
    return {"listening", State::ok, "You do not listen; you dial the members who do."};
  }
  if (!pool.listen) {
    return {"listening", State::failed, "No member listens, so nobody can reach anybody.",
            "Run " + listen_command(pool, "'*:7470'") +
                ", and then send each member an invitation for "
                "`waymark pool join`, which tells them where you are."};
  }
  if (const Span span = span_of(pool.addresses);
      span == Span::internet || (span != Span::machine && any_other(Span::internet))) {
    return {"listening", State::ok, "Members dial you at " + listed(pool.addresses) + "."};
  }
  return narrow_listening(pool, *pool.listen);
}

const char* cure_for(const Contact& contact) {
  if (contact.own_fault()) return kOwnCure;
  if (!contact.listens()) return "It dials you by itself once its agent runs and is online.";
  switch (contact.obstacle) {
    case Obstacle::no_route:
      return "Connect to the network or VPN that it is on. If you are on it, that machine is off or has "
             "moved.";
    case Obstacle::unresolved:
      return "Check that you are online, and on the VPN if the name is internal. If the name is wrong, that "
             "member "
             "mends it with `waymark pool listen`.";
    case Obstacle::timed_out:
      return "That machine is off or asleep, or a firewall or router drops the connection. Its owner should "
             "open or "
             "forward that TCP port.";
    case Obstacle::refused:
      return "Its agent is not running, or a forwarded port leads nowhere. `waymark doctor` there starts and "
             "checks it.";
    case Obstacle::hung_up:
      return "A tunnel or a forwarded port there leads nowhere, or the agent behind it is not running. Run "
             "`waymark doctor` on the member's machine.";
    case Obstacle::silent:
      return "Its agent is stuck, or another program has the port. Run `waymark doctor` there.";
    case Obstacle::wrong_key:
      return "Another machine or program has that address now. If the member has moved, run `waymark pool "
             "join` "
             "with a fresh invitation from them.";
    case Obstacle::not_known:
      return "It has not heard yet that you joined. That mends itself once it reaches a member who has.";
    case Obstacle::none:
      break;
  }
  return contact.reach.problem.find("version") == std::string::npos
             ? "The agent keeps trying. If this lasts, run `waymark doctor` there."
             : "Upgrade the older of the two agents, by running `install/setup` again.";
}

Check check_way(const Contact& contact) {
  const std::string& name = contact.reach.peer.name;
  if (contact.own_fault()) {
    return {"member", State::warning, fmt::format("{} answers, but {}.", name, contact.reach.problem),
            cure_for(contact)};
  }
  // A device that lets this one connect may still refuse to exchange.
  if (contact.reachable() && contact.reach.problem.empty())
    return {"member", State::ok, name + " is reachable."};
  if (contact.reachable() && contact.obstacle != Obstacle::none) {
    return {"member", State::warning,
            fmt::format("{} dials you, but cannot be dialled: {}.", name, contact.reach.problem),
            cure_for(contact)};
  }
  return {"member", State::warning, fmt::format("{} is not reachable: {}.", name, problem_with(contact)),
          cure_for(contact)};
}

}  // namespace

std::string problem_with(const Contact& contact) {
  if (!contact.reach.problem.empty()) return contact.reach.problem;
  return contact.listens() ? "it has not been tried yet" : "it is not connected, and does not listen";
}

Checks check_pool(const Reachability& pool) {
  if (!pool.active) return {};
  Checks checks{check_listening(pool)};
  const auto failed = [](const Contact& contact) {
    return contact.listens() && !contact.reach.problem.empty();
  };
  if (std::ranges::any_of(pool.contacts, &Contact::own_fault)) {
    checks.push_back({"connection", State::failed, "This machine cannot store what members send.", kOwnCure});
  } else if (std::ranges::none_of(pool.contacts, &Contact::reachable) &&
             std::ranges::any_of(pool.contacts, failed)) {
    // A member who listens may simply be the first one up.
    checks.push_back({"connection", pool.listen ? State::warning : State::failed,
                      "No member can be reached, so marks wait here until one can.",
                      "The agent keeps trying. For a pool that is always up, add an always-on member, as "
                      "docs/networks.md describes."});
  }
  return checks;
}

Checks check_contacts(const Reachability& pool) {
  Checks checks;
  if (!pool.active) return checks;
  for (const Contact& contact : pool.contacts) {
    checks.push_back(check_way(contact));
    if (const std::int64_t days = contact.reach.clock.count(); contact.clock_is_off()) {
      checks.push_back(
          {"clock", State::warning,
           fmt::format("The clock of {} is {} days {} this one.", contact.reach.peer.name, std::abs(days),
                       days > 0 ? "ahead of" : "behind"),
           "Set the date on the machine that has it wrong, as with `timedatectl set-ntp true`."});
    }
  }
  return checks;
}

}  // namespace waymark
