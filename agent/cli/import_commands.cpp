#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/show.hpp"
#include "os/browser_profiles.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/profile_folder.hpp"
#include "os/terminal.hpp"
#include "text/clean.hpp"

namespace waymark::cli {
namespace {

namespace fs = std::filesystem;

std::string counts_of(const Json& report) {
  const auto count = [&](const char* key, const char* noun) { return counted(report[key], noun); };
  return fmt::format("{}, {}, {} and {}", count("visits", "visit"), count("searches", "search"),
                     count("pages", "page"), count("bookmarks", "bookmark"));
}

void show_import(std::ostream& out, const Json& report) {
  out << "Imported " << counts_of(report) << ".\n";
  for (const auto& [key, label] : {std::pair{"repeated", "Already there"},
                                   {"blocked", "On blocked sites, or forgotten"},
                                   {"skipped", "Skipped"}}) {
    if (report[key] > 0) out << label << ": " << counted(report[key], "record") << ".\n";
  }
}

void show_export(std::ostream& out, const Json& report) { out << "Exported " << counts_of(report) << ".\n"; }

// In this process, since the agent may have been started with another environment.
std::vector<std::string> choose_browser_files(const Console& console) {
  const std::vector<os::BrowserProfile> profiles = os::find_browser_profiles();
  if (profiles.empty()) throw std::runtime_error("found no browser's profile; name the files to import");
  std::vector<std::string> files;
  for (const os::BrowserProfile& profile : profiles) {
    std::cerr << fmt::format("{:<10} {}\n", profile.browser, clean_text(profile.folder.native()));
    files.insert(files.end(), profile.files.begin(), profile.files.end());
  }
  if (console.yes || Console::confirm(fmt::format("Import the history and bookmarks of {}?",
                                                  counted(profiles.size(), "profile"))))
    return files;
  throw std::runtime_error("nothing was imported; answer yes at the terminal, or add --yes");
}

void show_progress(const std::string& line) {
  if (os::errors_go_to_terminal()) std::cerr << "\r\33[K" + line;
}

void import_file(Console& console, const std::string& name, Json& total) {
  const os::Descriptor file = os::open_to_share(name);
  const Json params{{"path", os::shareable_path(file.get())},
                    {"name", name == "-" ? "standard input" : name},
                    {"progress", true}};
  const Json report = console.call("import", params, [&](const Json& progress) {
    show_progress("");
    for (const Json& problem : progress["report"]["problems"]) {
      if (console.json) {
        total["problems"].push_back(problem);
        continue;
      }
      const auto text = [&](const char* key) {
        return clean_text(problem[key].get_ref<const std::string&>());
      };
      std::cerr << fmt::format("{}: {}: {}\n", text("file"), text("place"), text("reason"));
    }
    const double share = progress["share"];
    show_progress((share > 0 ? fmt::format("{:3.0f}%  ", 100 * share) : "") + counts_of(progress["report"]));
  });
  show_progress("");
  for (const auto& [key, value] : report.items()) {
    if (value.is_number()) total[key] = total[key].get<std::int64_t>() + value.get<std::int64_t>();
  }
}

void import_files(Invocation& in) {
  const std::vector<std::string> files = in.words.empty() ? choose_browser_files(in.console) : in.words;
  // A mistyped name is reported before anything is imported.
  for (const std::string& name : files) {
    if (name != "-" && !fs::exists(name)) throw std::runtime_error("cannot read " + name + ": no such file");
  }
  Json total;
  for (const char* key : {"visits", "searches", "pages", "bookmarks", "repeated", "blocked", "skipped"})
    total[key] = 0;
  total["problems"] = Json::array();
  std::vector<std::string> failures;
  for (const std::string& name : files) {
    try {
      import_file(in.console, name, total);
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  }
  if (failures.empty() || (failures.size() < files.size() && !in.console.json))
    in.console.print(total, show_import);
  if (failures.empty()) return;
  show_progress("");
  for (const std::string& failure : std::span(failures).first(failures.size() - 1))
    std::cerr << "waymark: " << clean_text(failure) << '\n';
  throw std::runtime_error(failures.back());
}

// The records as an array; XML as a string.
void print_as_json(std::istream& exported, bool xml) {
  if (xml) {
    std::cout << to_text(std::string(std::istreambuf_iterator<char>(exported), {})) << '\n';
    return;
  }
  const char* before = "[";
  for (std::string line; std::getline(exported, line); before = ",") std::cout << before << line;
  std::cout << "]\n";
}

void export_profile(Invocation& in) {
  const std::string out = in.params.value("path", "-");
  if (out != "-" && !fs::is_other(out)) {
    in.params["path"] = fs::weakly_canonical(fs::absolute(out));
    in.console.print(in.console.call("export", in.params), show_export);
    return;
  }
  // By way of a file, so that a slow reader does not keep the agent's snapshot open.
  os::prepare_profile_folder(os::profile_folder());
  const os::Descriptor spool = os::unnamed_file(os::profile_folder());
  in.params["path"] = os::shareable_path(spool.get());
  const Json report = in.console.call("export", in.params);
  std::ifstream exported(os::shareable_path(spool.get()));
  if (out != "-") {
    if (!(std::ofstream(out) << exported.rdbuf() << std::flush))
      throw std::runtime_error("cannot write " + out);
    if (in.console.json) in.console.print(report, show_export);
  } else if (in.console.json) {
    print_as_json(exported, in.params.value("format", "") == "xml");
  } else {
    std::cout << exported.rdbuf();
  }
  if (exported.peek() != std::char_traits<char>::eof()) throw std::runtime_error("cannot write the output");
}

}  // namespace

void add_import_commands(const Command& waymark) {
  const Command import = waymark.add(
      "import", "Read browsers' histories and bookmarks, Takeout, JSON Lines or an export",
      {"import", "import bookmarks.html BrowserHistory.json", "import pages.jsonl.gz"}, import_files);
  import.words("FILE", "A file, or - for standard input; without one, the installed browsers' profiles");
  import.yes();

  const Command exporting = waymark.add(
      "export", "Write out visits, searches, page texts, bookmarks and settings",
      {"export --out backup.jsonl", "export --format xml | gzip > activity.xml.gz"}, export_profile);
  exporting.text("--format", "format", "jsonl (the default) or xml").type("FORMAT");
  exporting.text("--out", "path", "A file, in place of standard output").type("FILE");
}

}  // namespace waymark::cli
