// The API's results, written for a person. All text passes through clean_text on its way to the terminal.
#pragma once

#include <ostream>
#include <string>

#include "api/json.hpp"

namespace waymark::cli {

// "1 mark", "2 searches".
std::string counted(std::size_t count, std::string_view noun);

// A string, cleaned; a number; a count with its noun; strings with commas between; "name (pool)".
std::string text(const Json& value);
double real(const Json& value);
std::string count(const Json& value, std::string_view noun);
std::string joined(const Json& values);
std::string member_name(const Json& member);

void show_nothing(std::ostream& out, const Json& result);
void show_status(std::ostream& out, const Json& status);
void show_paused(std::ostream& out, const Json& settings);
void show_sites(std::ostream& out, const Json& settings);
void show_ranking(std::ostream& out, const Json& ranking);

}  // namespace waymark::cli
