// Tells which entries of a browser's history the extension recorded as they happened.
#pragma once

#include <filesystem>

#include "store/database.hpp"
#include "text/url.hpp"

namespace waymark {

class LiveVisits {
 public:
  // It reads through a connection of its own, and so needs no turn at the profile.
  explicit LiveVisits(const std::filesystem::path& database);

  // To the extension, going back and reloading are returns to an earlier visit.
  enum class Match : std::uint8_t { none, visit, come_back };
  Match find(PageKey page, Instant time);

 private:
  Database db_;
  Instant first_;
};

}  // namespace waymark
