#pragma once

#include "cli/show.hpp"

namespace waymark::cli {

// "served +0.80  2026-01-05".
std::string verdict(const Json& mark);
// A mark's query, title and URL, and its flags if it has any.
void show_texts(std::ostream& out, const Json& mark);
// An entry of the outbox.
void show_mark(std::ostream& out, const Json& mark);

}  // namespace waymark::cli
