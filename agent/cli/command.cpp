#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "schemas/embedded.hpp"
#include "text/clean.hpp"

namespace waymark::cli {
namespace {

constexpr int kUsageError = 2;
constexpr const char* kFreeWords = "WORDS";

std::string chosen_path(const CLI::App& app) {
  std::string path = "waymark";
  for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
    at = at->get_subcommands().front();
    path += ' ' + at->get_name();
  }
  return path;
}

// If the command takes free words, moves all that is not one of its long options to `words`, and leaves the
// parser one stand-in. It would take "-foo" for an option, and split "[a,b]".
std::vector<std::string> take_free_words(CLI::App& app, std::vector<std::string> given,
                                         std::vector<std::string>& words) {
  const auto name =
      std::ranges::find_if(given, [](const std::string& word) { return !word.starts_with('-'); });
  const auto commands = app.get_subcommands([&](CLI::App* command) {
    return name != given.end() && command->check_name(*name) &&
           command->get_option_no_throw(kFreeWords) != nullptr;
  });
  if (commands.empty()) return given;
  std::vector<std::string> options(given.begin(), name + 1);
  for (auto word = name + 1; word != given.end(); ++word) {
    if (*word == "--") {
      words.insert(words.end(), word + 1, given.end());
      break;
    }
    const bool is_option = *word == "-h" || (word->starts_with("--") && word->find(' ') == std::string::npos);
    (is_option ? options : words).push_back(*word);
    const CLI::Option* option = is_option ? commands.front()->get_option_no_throw(*word) : nullptr;
    if (option != nullptr && option->get_items_expected_min() > 0 && word + 1 != given.end())
      options.push_back(*++word);
  }
  if (!words.empty()) options.emplace_back(kFreeWords);
  return options;
}

}  // namespace

Action calls(const char* method, Show show) {
  return [method, show](Invocation& in) { in.console.print(in.console.call(method, in.params), show); };
}

Action calls_with(const char* method, const char* name, const char* value, Show show) {
  return [=](Invocation& in) {
    in.params[name] = value;
    calls(method, show)(in);
  };
}

Option Option::required() { return Option(option_->required()); }
Option Option::type(const char* name) { return Option(option_->type_name(name)); }
Option Option::excludes(Option other) { return Option(option_->excludes(other.option_)); }
Option Option::hidden() { return Option(option_->group("")); }

Command Command::add(const char* name, const char* help, Examples examples, Action action) const {
  std::string footer = "Examples:";
  for (const char* example : examples) footer.append("\n  waymark ").append(example);
  CLI::App* added =
      app_->add_subcommand(name, help)->footer(footer + "\n\nWith --json, it prints one JSON value.");
  // A command's callback runs after those of the commands in it.
  added->callback([in = invocation_, action = std::move(action)] {
    if (!in->action) in->action = action;
  });
  return {*added, *invocation_};
}

Option Command::text(const char* flag, const char* name, const char* help) const {
  return Option(app_->add_option_function<std::string>(
      flag, [in = invocation_, name](const std::string& value) { in->params[name] = value; }, help));
}

Option Command::number(const char* flag, const char* name, const char* help) const {
  return Option(app_->add_option_function<std::int64_t>(
      flag, [in = invocation_, name](std::int64_t value) { in->params[name] = value; }, help));
}

Option Command::toggle(const char* flag, const char* name, const char* help) const {
  return Option(app_->add_flag_callback(flag, [in = invocation_, name] { in->params[name] = true; }, help));
}

Option Command::words(const char* flag, const char* help) const {
  return Option(app_->add_option(flag, invocation_->words, help));
}

Option Command::free_words(const char* help) const {
  return Option(app_->add_option(kFreeWords)->description(help));
}

void Command::yes() const { app_->add_flag("--yes", invocation_->console.yes, "Do not ask"); }

int run(int argc, char** argv, void (*declare)(const Command& waymark)) {
  Invocation invocation;
  CLI::App app("Waymark lifts the page that ended a colleague's search to the top of yours.", "waymark");
  app.require_subcommand(0, 1)->fallthrough();
  app.add_flag("--json", invocation.console.json, "Print one JSON value");
  app.set_version_flag("--version", "waymark " + std::string(schemas::kVersion));
  app.footer(
      "Examples:\n"
      "  waymark import && waymark search sqlite locked\n"
      "  waymark pool create team && waymark pool invite team\n"
      "  waymark COMMAND --help\n\n"
      "WAYMARK_HOME selects the profile (default: ~/.local/share/waymark).");
  declare({app, invocation});
  try {
    std::vector<std::string> arguments = take_free_words(app, {argv + 1, argv + argc}, invocation.words);
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    std::cerr << "waymark: " << clean_text(error.what()) << "\nTry: " << chosen_path(app) << " --help\n";
    return kUsageError;
  }
  if (!invocation.action) {
    std::cerr << app.help();
    return kUsageError;
  }
  invocation.action(invocation);
  if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
  return EXIT_SUCCESS;
}

}  // namespace waymark::cli
