#pragma once

#include <optional>
#include <string>

#include "store/database.hpp"
#include "text/url.hpp"

namespace waymark {

// Its text has been through clean_text.
struct Bookmark {
  Url url;
  std::optional<Instant> time;
  std::string title;
  std::string folder;  // "Work / Databases"
  std::string tags;
  std::string note;
};

// A page has one bookmark; a second only fills in what the first left empty. True if it is the first.
bool keep_bookmark(Database& db, const Bookmark& bookmark);

}  // namespace waymark
