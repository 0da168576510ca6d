#include "daemon/weights_file.hpp"

#include <absl/strings/str_split.h>

#include <fstream>

#include "schemas/embedded.hpp"

namespace waymark {
namespace {

constexpr std::streamsize kMaxBytes = 64 << 10;

}  // namespace

std::filesystem::path weights_file(const std::filesystem::path& folder) { return folder / "weights.toml"; }

void offer_weights(const std::filesystem::path& folder) {
  if (std::filesystem::exists(weights_file(folder))) return;
  std::ofstream file(weights_file(folder));
  file.exceptions(std::ios::badbit | std::ios::failbit);
  // Commented out, so that the weights which one leaves alone follow later releases.
  for (const absl::string_view line : absl::StrSplit(std::string(schemas::kWeights), '\n'))
    file << (line.empty() || line[0] == '#' || line[0] == '[' ? "" : "# ") << line << '\n';
  file.close();
}

void load_weights(const std::filesystem::path& folder, SharedProfile& profile) {
  const std::filesystem::path path = weights_file(folder);
  std::string text(kMaxBytes + 1, '\0');
  std::ifstream file(path);
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  try {
    if (std::filesystem::exists(path) && !file.eof())
      throw std::invalid_argument("it cannot be read, or is over 64 KiB");
    const Weights weights = parse_weights(text);
    profile.lock()->set_weights(weights);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path.string() + ": " + error.what() +
                                "; nothing in it is used until that is mended");
  }
}

}  // namespace waymark
