// Import and export.
#include "api/event_json.hpp"
#include "api/methods.hpp"
#include "api/request.hpp"
#include "export/export_file.hpp"
#include "import/import_file.hpp"
#include "os/browser_profiles.hpp"
#include "text/clean.hpp"

namespace waymark::api {
namespace {

constexpr std::size_t kProblemsInResult = 100;

std::filesystem::path path_of(const Call& call) {
  std::filesystem::path path = call.params["path"].text();
  if (!path.is_absolute()) call.params["path"].reject("must be absolute");
  return path;
}

Json describe(const ImportCounts& counts, std::span<const ImportProblem> problems, const std::string& file) {
  return {{"visits", counts.visits},
          {"searches", counts.searches},
          {"pages", counts.pages},
          {"bookmarks", counts.bookmarks},
          {"repeated", counts.repeated},
          {"blocked", counts.blocked},
          {"skipped", counts.skipped},
          {"problems", json_array(problems, [&](const ImportProblem& problem) {
             return Json{{"file", file}, {"place", problem.place}, {"reason", problem.reason}};
           })}};
}

}  // namespace

Json import(const Call& call) {
  const std::filesystem::path path = path_of(call);
  const std::string name = clean_text(call.params.text_or("name", path.native()));
  const std::optional<JsonValue> progress = call.params.find("progress");
  const bool notify = progress && progress->boolean();
  std::vector<ImportProblem> first;
  const auto listen = [&](const ImportCounts& counts, double share, std::span<const ImportProblem> problems) {
    std::ranges::copy(problems.first(std::min(problems.size(), kProblemsInResult - first.size())),
                      std::back_inserter(first));
    if (!notify) return;
    call.client.send(notification(
        "import.progress",
        {{"file", name}, {"share", rounded(share)}, {"report", describe(counts, problems, name)}}));
  };
  // An export brings its site rules and pauses.
  const auto announce_changes = [&call, before = settings(call)] {
    if (settings(call) != before) announce_settings(call, *call.agent.profile.lock());
  };
  try {
    const ImportCounts counts = import_file(call.agent, path, name, listen);
    announce_changes();
    return describe(counts, first, name);
  } catch (...) {
    announce_changes();
    throw;
  }
}

Json find_imports(const Call& /*call*/) {
  return {{"profiles", json_array(os::find_browser_profiles(), [](const os::BrowserProfile& profile) {
             return Json{
                 {"browser", profile.browser},
                 {"folder", profile.folder.native()},
                 {"files", json_array(profile.files, [](const auto& file) { return file.native(); })}};
           })}};
}

Json export_profile(const Call& call) {
  const std::optional<JsonValue> format = call.params.find("format");
  const ExportCounts counts = export_file(
      call.agent.folder / "waymark.db",
      format ? read_name<ExportFormat>(*format, kExportFormatNames) : ExportFormat::jsonl, path_of(call));
  return {{"visits", counts.visits},
          {"searches", counts.searches},
          {"pages", counts.pages},
          {"bookmarks", counts.bookmarks}};
}

}  // namespace waymark::api
