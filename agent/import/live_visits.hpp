// Tells which entries of a browser's history the extension recorded as they happened.
#pragma once

#include <filesystem>

#include "activity/log.hpp"

namespace waymark {

class LiveVisits {
 public:
  // It reads through a connection of its own, and so needs no turn at the profile.
  explicit LiveVisits(const std::filesystem::path& database);

  std::optional<Twin> find(PageKey page, Instant time);

 private:
  Database db_;
  Instant first_;
};

}  // namespace waymark
