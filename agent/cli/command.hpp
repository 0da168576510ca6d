// Declares commands. Most are one method of the API: their options fill `params`, under the API's names.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "cli/console.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace waymark::cli {

// What the command line said.
struct Invocation {
  Console console;
  Json params = Json::object();
  std::vector<std::string> words;
  std::function<void(Invocation&)> action;
};

using Action = std::function<void(Invocation&)>;

// Calls a method with the parameters, and prints its result.
Action calls(const char* method, Show show);
// Likewise, with one more parameter.
Action calls_with(const char* method, const char* name, const char* value, Show show);

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}
  Option required();
  Option type(const char* name);
  Option excludes(Option other);
  Option hidden();

 private:
  CLI::Option* option_;
};

class Command {
 public:
  using Examples = std::initializer_list<const char*>;

  Command(CLI::App& app, Invocation& invocation) : app_(&app), invocation_(&invocation) {}

  // Without an action it only holds other commands.
  Command add(const char* name, const char* help, Examples examples, Action action = nullptr) const;

  // `flag` is "--limit", or "NAME" for a positional argument; `name` is the parameter's.
  Option text(const char* flag, const char* name, const char* help) const;
  Option number(const char* flag, const char* name, const char* help) const;
  Option toggle(const char* flag, const char* name, const char* help) const;
  Option words(const char* flag, const char* help) const;
  // Like `words`, but they may start with a dash.
  Option free_words(const char* help) const;
  void yes() const;

 private:
  CLI::App* app_;
  Invocation* invocation_;
};

// Returns the exit status.
int run(int argc, char** argv, void (*declare)(const Command& waymark));

}  // namespace waymark::cli
