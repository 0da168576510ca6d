#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

#include "cli/demo.hpp"
#include "cli/line_api.hpp"
#include "cli/show.hpp"
#include "cli/tasks.hpp"
#include "daemon/serve.hpp"
#include "os/profile_folder.hpp"
#include "schemas/embedded.hpp"
#include "text/clean.hpp"

namespace waymark::cli {
namespace {

constexpr int kUsageError = 2;

// Most commands are one method of the API: their options fill `params`, under the API's names.
class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1)->fallthrough();
    app_.add_flag("--json", console_.json, "Print one JSON value");
    app_.set_version_flag("--version", "waymark " + std::string(schemas::kVersion));
    app_.footer(
        "Examples:\n"
        "  waymark demo\n"
        "  waymark pool create team && waymark pool invite team\n"
        "  waymark outbox list\n"
        "  waymark COMMAND --help\n\n"
        "WAYMARK_HOME selects the profile (default: ~/.local/share/waymark).");
    add_agent_commands();
    add_activity_commands();
    add_pool_commands(group("pool", "Share marks with colleagues", {"pool create team", "pool join INVITE"}));
    add_outbox_commands(group("outbox", "Review the marks that have not left this machine",
                              {"outbox list", "outbox approve 3fa85c01d2e7"}));
    add_site_commands(
        group("sites", "Choose the sites that are never recorded", {"sites block hr.example.org"}));
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& done) {
      return app_.exit(done);
    } catch (const CLI::ParseError& error) {
      std::cerr << "waymark: " << clean_text(error.what()) << "\nTry: " << chosen_path() << " --help\n";
      return kUsageError;
    }
    if (!action_) {
      std::cerr << app_.help();
      return kUsageError;
    }
    action_();
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return EXIT_SUCCESS;
  }

 private:
  using Examples = std::initializer_list<const char*>;

  std::string chosen_path() const {
    std::string path = "waymark";
    for (const CLI::App* at = &app_; !at->get_subcommands().empty();) {
      at = at->get_subcommands().front();
      path += ' ' + at->get_name();
    }
    return path;
  }

  static CLI::App& add(CLI::App& parent, const char* name, const char* help, Examples examples) {
    std::string footer = "Examples:";
    for (const char* example : examples) footer.append("\n  waymark ").append(example);
    return *parent.add_subcommand(name, help)->footer(footer + "\n\nWith --json, it prints one JSON value.");
  }

  CLI::App& group(const char* name, const char* help, Examples examples) {
    return add(app_, name, help, examples);
  }

  CLI::App& command(CLI::App& parent, const char* name, const char* help, Examples examples,
                    std::function<void()> action) {
    return *add(parent, name, help, examples).callback([this, action = std::move(action)] {
      action_ = action;
    });
  }

  std::function<void()> calls(const char* method, Show show) {
    return [this, method, show] { console_.print(console_.call(method, params_), show); };
  }

  template <class Value = std::string>
  CLI::Option* param(CLI::App& command, const char* flag, const char* name, const char* help) {
    return command.add_option_function<Value>(
        flag, [this, name](const Value& value) { params_[name] = value; }, help);
  }

  CLI::Option* pool_param(CLI::App& command, const char* flag) {
    return param(command, flag, "pool", "The pool; a member of one may leave it out");
  }

  void address_param(CLI::App& command) {
    param(command, "--address", "address", "What members dial, if not where you listen")
        ->type_name("HOST:PORT");
  }

  void member_params(CLI::App& command, const char* listen_help) {
    param(command, "--me", "me", "Your name in the pool (default: your login name)")->type_name("NAME");
    param(command, "--listen", "listen", listen_help)->type_name("HOST:PORT");
    address_param(command);
  }

  void add_agent_commands() {
    command(app_, "demo", "Watch three throwaway members share a search", {"demo"},
            [this] { demo(console_.json); });
    command(app_, "status", "Show the agent, its profile and its pools", {"status", "status --json"},
            calls("status", show_status));
    command(app_, "pause", "Stop recording and re-ranking in every browser", {"pause"},
            calls("pause", show_paused));
    command(app_, "resume", "Record and re-rank again", {"resume"}, calls("resume", show_paused));
    command(app_, "stop", "End the agent; it starts again when needed", {"stop"}, [this] { stop(console_); });
    command(app_, "serve", "Run the agent in the foreground", {"serve"},
            [this] { serve(os::profile_folder(), on_demand_); })
        .add_flag("--on-demand", on_demand_)
        ->group("");
    command(app_, "api", "Speak JSON-RPC 2.0 on the standard streams, one message a line",
            {R"(api <<< '{"jsonrpc":"2.0","id":1,"method":"status"}')", "api --schema"},
            [this] { schema_ ? static_cast<void>(std::cout << schemas::kApi) : relay_lines(); })
        .add_flag("--schema", schema_, "Print the JSON Schema of every method instead");
  }

  void add_activity_commands() {
    command(app_, "import", "Read search logs (JSON Lines, gzipped or not)", {"import searches.jsonl.gz"},
            [this] { import_files(console_, words_); })
        .add_option("FILE", words_, "A file, or - for standard input")
        ->required();

    CLI::App& rerank =
        command(app_, "rerank", "Order an engine's results by your marks and the pool's",
                {"rerank 'cmake link order' https://example.org/a https://example.org/b"}, [this] {
                  params_["results"] = json_array(words_, [](const auto& url) { return Json{{"url", url}}; });
                  calls("rerank", show_ranking)();
                });
    param(rerank, "QUERY", "query", "What was searched for")->required();
    rerank.add_option("URL", words_, "The results, in the engine's order");

    CLI::App& sessions = command(app_, "sessions", "List your search sessions, newest first",
                                 {"sessions --limit 5", "sessions --since yesterday"}, [this] {
                                   constexpr int kScreenful = 20;
                                   if (!console_.json && !params_.contains("limit"))
                                     params_["limit"] = kScreenful;
                                   calls("sessions", show_sessions)();
                                 });
    param<std::int64_t>(sessions, "--limit", "limit", "At most this many (default: 20; with --json, all)");
    param(sessions, "--since", "since", "2026-01-05, yesterday, 7d and the like")->type_name("TIME");

    command(app_, "expertise", "Show how good a searcher you are, and each member", {"expertise"},
            calls("expertise", show_expertise));
    command(app_, "trust", "Show how far each member is believed", {"trust"}, calls("trust", show_trust));
  }

  void add_pool_commands(CLI::App& pool) {
    CLI::App& create =
        command(pool, "create", "Found a pool",
                {"pool create team", "pool create team --listen '*:7470' --address pool.example.org:7470"},
                calls("pool.create", show_pool));
    param(create, "NAME", "name", "The pool's name")->required();
    member_params(create, "Where members reach you (default: every interface, a free port)");

    CLI::App& invite = command(pool, "invite", "Make an invitation that works once",
                               {"pool invite team --days 2"}, calls("pool.invite", show_invite));
    pool_param(invite, "NAME");
    param<std::int64_t>(invite, "--days", "days", "How long it lasts (default: 7)");

    CLI::App& join = command(pool, "join", "Join a pool",
                             {"pool join waymark:CAESI...", "pool join - --me laptop < invite.txt"},
                             [this] { join_pool(console_, params_); });
    param(join, "INVITE", "invite", "The invitation, or - to read it from standard input")->required();
    param(join, "--name", "name", "Your own name for the pool")->type_name("NAME");
    member_params(join, "Where members reach you (default: none; you dial them)");
    join.add_flag("--yes", console_.yes, "Do not ask");

    CLI::App& listen = command(pool, "listen", "Change where members reach you",
                               {"pool listen '*:7470'", "pool listen none"}, calls("pool.listen", show_pool));
    param(listen, "HOST:PORT", "listen", "Where to listen, or none")->required();
    pool_param(listen, "--pool");
    address_param(listen);

    param(command(pool, "sync", "Exchange with the reachable members now, and wait", {"pool sync"},
                  calls("pool.sync", show_sync)),
          "NAME", "pool", "The pool (default: all)");
    command(pool, "list", "List your pools", {"pool list"}, calls("pool.list", show_pools));
    pool_param(command(pool, "members", "Show who invited whom", {"pool members team"},
                       calls("pool.members", show_members)),
               "NAME");
  }

  void add_outbox_commands(CLI::App& outbox) {
    const auto with_pool = [this](CLI::App& verb) -> CLI::App& {
      pool_param(verb, "--pool")->type_name("NAME");
      return verb;
    };
    CLI::App& list = with_pool(command(outbox, "list", "List the marks that wait",
                                       {"outbox list --site cmake.org"}, calls("outbox.list", show_outbox)));
    param(list, "--site", "site", "Only this host")->type_name("HOST");
    param<std::int64_t>(list, "--limit", "limit", "At most this many");

    param(with_pool(command(outbox, "add", "Propose marks from imported or earlier activity",
                            {"outbox add --since 30d"}, calls("outbox.add", show_added))),
          "--since", "since", "2026-01-05, yesterday, 7d and the like")
        ->type_name("TIME")
        ->required();

    for (CLI::App* verb : {&command(outbox, "approve", "Share marks with the pool",
                                    {"outbox approve 3fa85c01d2e7", "outbox approve --site cmake.org"},
                                    [this] { decide(console_, Decision::approve, params_, words_); }),
                           &command(outbox, "discard", "Keep marks from the pool for good",
                                    {"outbox discard 3fa85c01d2e7", "outbox discard --site cmake.org --yes"},
                                    [this] { decide(console_, Decision::discard, params_, words_); })}) {
      CLI::Option* ids = with_pool(*verb).add_option("ID", words_, "From `waymark outbox list`");
      param(*verb, "--site", "site", "Show one host's marks, and ask about them together")
          ->type_name("HOST")
          ->excludes(ids);
      verb->add_flag("--yes", console_.yes, "Do not ask");
    }
  }

  void add_site_commands(CLI::App& sites) {
    command(sites, "list", "List the blocked sites", {"sites list"}, calls("settings", show_sites));
    for (CLI::App* verb : {&command(sites, "block", "Never record a site or its subdomains",
                                    {"sites block hr.example.org"}, calls("sites.block", show_nothing)),
                           &command(sites, "unblock", "Record a site again", {"sites unblock discord.com"},
                                    calls("sites.unblock", show_nothing))}) {
      param(*verb, "HOST", "site", "A host or URL")->required();
    }
  }

  CLI::App app_{"Waymark lifts the page that ended a colleague's search to the top of yours.", "waymark"};
  Console console_;
  Json params_ = Json::object();
  std::vector<std::string> words_;
  bool on_demand_ = false;
  bool schema_ = false;
  std::function<void()> action_;
};

}  // namespace

int run(int argc, char** argv) { return CommandLine().run(argc, argv); }

}  // namespace waymark::cli
