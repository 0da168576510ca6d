// Imports JSON Lines of searches, in the format of docs/cli.md, as the events that a browser would have sent.
#pragma once

#include <string>
#include <vector>

#include "daemon/agent.hpp"
#include "text/json.hpp"

namespace waymark {

// The ids follow from the content, so importing a line again adds nothing. Throws if the line is not a
// search; a bad click is left out, with its reason added to `problems`.
std::vector<Event> events_of_search(const JsonValue& line, std::vector<std::string>& problems);

struct ImportProblem {
  std::size_t line = 0;
  std::string reason;
};

struct ImportReport {
  std::size_t searches = 0;
  std::size_t visits = 0;
  std::size_t pages = 0;
  std::size_t repeated = 0;  // Searches.
  std::size_t blocked = 0;   // Visits.
  std::size_t skipped = 0;
  std::vector<ImportProblem> problems;  // The first of the skipped.
};

// Throws if the file cannot be read, or has lines but no search. What it stored before that stays.
ImportReport import_search_log(Agent& agent, const std::filesystem::path& path, const std::string& name);

}  // namespace waymark
