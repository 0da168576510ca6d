#pragma once

#include <optional>
#include <ostream>

#include "client/rpc.hpp"

namespace waymark::cli {

// Writes a method's result for a person.
using Show = void (*)(std::ostream& out, const Json& result);

// A command's way to the agent and to the user.
class Console {
 public:
  bool json = false;
  bool yes = false;

  // Starts the agent if need be.
  Json call(const std::string& method, const Json& params, const Rpc::Listener& listener = nullptr);
  void print(const Json& result, Show show) const;

  // Asks on the terminal. False without one.
  static bool confirm(const std::string& question);
  // Where to show what a question is about: not amid JSON.
  std::ostream& preamble() const;
  // Throws unless there is a --yes, or a yes at the terminal.
  void insist(const std::string& question) const;

 private:
  std::optional<Rpc> agent_;
};

}  // namespace waymark::cli
