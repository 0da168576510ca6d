// Tantivy runs in bench/tantivy's driver, which times each search itself.
#include <absl/strings/str_replace.h>

#include <cstdlib>
#include <memory>
#include <sstream>

#include "lab/speed/engine.hpp"
#include "os/frames.hpp"
#include "os/process.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDriver = TANTIVY_BUILD "/release/tantivy-driver";

std::string shell_word(const fs::path& path) {
  return "'" + absl::StrReplaceAll(path.string(), {{"'", "'\\''"}}) + "'";
}

void run(const std::string& command, const char* failure) {
  if (std::system(command.c_str()) != 0) throw std::runtime_error(failure);
}

void index(const fs::path& spool, const fs::path& folder) {
  run(shell_word(kDriver) + " index " + shell_word(spool) + " " + shell_word(folder),
      "Tantivy could not index");
}

// The driver exits when its input closes.
struct Driver {
  os::Pipe queries = os::make_pipe();
  os::Pipe timings = os::make_pipe();
  os::FrameReader replies{timings.read.get(), os::kMaxRequestBytes};
};

std::vector<Timing> ask(Driver& driver, std::span<const SpeedQuery> queries) {
  std::string lines;
  for (const SpeedQuery& query : queries) lines += query.for_peers + '\n';
  os::write_frame(driver.queries.write.get(), lines);
  std::istringstream reply(driver.replies.next().bytes);
  std::vector<Timing> timings(queries.size());
  for (Timing& timing : timings) {
    double nanoseconds = 0;
    if (!(reply >> nanoseconds >> timing.hits)) throw std::runtime_error("Tantivy could not search");
    timing.ms = nanoseconds / 1e6;
  }
  return timings;
}

TimeQueries open(const fs::path& folder) {
  os::ignore_broken_pipes();
  const auto driver = std::make_shared<Driver>();
  const os::Descriptor input = std::move(driver->queries.read);
  const os::Descriptor output = std::move(driver->timings.write);
  os::spawn({.program = kDriver,
             .arguments = {"search", folder},
             .input = input.get(),
             .output = output.get(),
             .error = os::kStandardError});
  return [driver](std::span<const SpeedQuery> queries) { return ask(*driver, queries); };
}

}  // namespace

Engine tantivy_engine() {
  run("command -v cargo >/dev/null", "Tantivy needs cargo: install Rust, or leave it out with --engines");
  run("RUSTFLAGS='-C target-cpu=native' cargo build --release --locked --manifest-path " +
          shell_word(TANTIVY_SOURCE "/Cargo.toml") + " --target-dir " + shell_word(TANTIVY_BUILD) + " >&2",
      "cargo could not build the Tantivy driver");
  return {index, open};
}

}  // namespace waymark::lab
