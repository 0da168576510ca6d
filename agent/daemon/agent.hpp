// What the API's methods work on.
#pragma once

#include <functional>
#include <memory>

#include "daemon/shared_profile.hpp"
#include "fetch/fetcher.hpp"
#include "forget/janitor.hpp"
#include "network/network.hpp"
#include "search/indexer.hpp"
#include "sharing/sharer.hpp"

namespace waymark {

// One browser or CLI.
class Client : public std::enable_shared_from_this<Client> {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  // Runs `task` after the requests that this client has already made have been answered.
  virtual void post(std::function<void()> task) = 0;
  virtual void send(const std::string& message) = 0;

  // The file that it is sending in parts. For its requests, which run one at a time.
  struct Upload {
    std::string visit;
    std::string bytes;
  } upload;
};

struct Agent {
  explicit Agent(std::filesystem::path home)
      : folder(std::move(home)),
        profile(folder / "waymark.db"),
        indexer(profile, folder),
        network(profile),
        janitor(profile, indexer, network),
        fetcher(profile, indexer),
        sharer(profile, network) {}

  // Ends the process between two transactions. Nothing else needs an orderly end: a kill is as safe.
  [[noreturn]] void exit();

  std::filesystem::path folder;
  SharedProfile profile;
  Indexer indexer;
  Network network;
  Janitor janitor;
  Fetcher fetcher;
  Sharer sharer;
  std::mutex membership;                        // Held while founding or joining a pool.
  std::vector<std::weak_ptr<Client>> watchers;  // Of the settings. Guarded by the profile.
};

}  // namespace waymark
