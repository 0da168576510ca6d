// Reads a line of a search log, in the format of docs/import.md, as the events that a browser would have
// sent.
#pragma once

#include <string>
#include <vector>

#include "activity/event.hpp"
#include "text/json.hpp"

namespace waymark {

// Throws if the line is not a search; a bad click is left out, with its reason added to `problems`.
std::vector<Event> events_of_search(const JsonValue& line, std::vector<std::string>& problems);

}  // namespace waymark
