#include "doctor/machine_checks.hpp"

#include <fmt/format.h>

#include "os/profile_folder.hpp"
#include "store/database.hpp"

namespace waymark {
namespace {

namespace fs = std::filesystem;
using State = Check::State;

Check check_permissions(const fs::path& profile) {
  const std::string cure = fmt::format("Run `chmod -R go= {}`.", profile.string());
  if (const std::vector<fs::path> exposed = os::open_to_others(profile); !exposed.empty()) {
    return {
        .state = State::failed, .finding = "Other users may open " + exposed[0].string() + ".", .cure = cure};
  }
  if ((fs::status(profile).permissions() & (fs::perms::group_write | fs::perms::others_write)) !=
      fs::perms::none) {
    return {.state = State::warning,
            .finding = "Other users may replace files in " + profile.string() + ".",
            .cure = cure};
  }
  return {.finding = "Only you can open the files in " + profile.string() + "."};
}

Check check_database(const fs::path& profile) {
  const fs::path file = profile / "waymark.db";
  if (!fs::exists(file)) return {.finding = "There is none yet."};
  Database db(file, Database::Access::read);
  const std::string verdict = db.value<std::string>("PRAGMA quick_check(1)").value_or("");
  if (verdict != "ok") throw std::runtime_error(file.string() + " is damaged");
  return {.finding = "It is whole."};
}

Check check_disk(const fs::path& profile) {
  constexpr std::uintmax_t kNeededMiB = 32;  // The journal alone may grow to 24.
  constexpr std::uintmax_t kComfortableMiB = 512;
  fs::path nearest = profile;
  while (!fs::exists(nearest)) nearest = nearest.parent_path();
  const std::uintmax_t free = fs::space(nearest).available >> 20;
  if (free >= kComfortableMiB)
    return {.finding = fmt::format("{:.1f} GiB are free.", static_cast<double>(free) / 1024)};
  return {
      .state = free < kNeededMiB ? State::failed : State::warning,
      .finding = fmt::format("Only {} MiB are free. On a full disk nothing is recorded or received.", free),
      .cure = "Make room on the disk that holds " + profile.string() + "."};
}

struct Examination {
  const char* subject;
  Check (*run)(const fs::path& profile);
  const char* cure;  // If it throws.
};

constexpr const char* kOtherFolder = "Set WAYMARK_HOME to a folder that you own and can write to.";

constexpr Examination kExaminations[] = {
    {"permissions", check_permissions, kOtherFolder},
    {"database", check_database,
     "Run `waymark stop`. Then put back waymark.db from a backup, or move it aside and import your last "
     "export."},
    {"disk", check_disk, kOtherFolder},
};

}  // namespace

Checks check_machine(const fs::path& profile) {
  Checks checks;
  for (const Examination& examination : kExaminations) {
    Check& check = checks.emplace_back();
    try {
      check = examination.run(profile);
    } catch (const fs::filesystem_error& error) {
      check = {.state = State::failed,
               .finding = fmt::format("Cannot read {}: {}.", error.path1().string(), error.code().message()),
               .cure = kOtherFolder};
    } catch (const std::runtime_error& error) {
      check = {.state = State::failed,
               .finding = fmt::format("It cannot be used: {}.", error.what()),
               .cure = examination.cure};
    }
    check.subject = examination.subject;
  }
  return checks;
}

}  // namespace waymark
