// Compares a mark with a copy of its page that was fetched without cookies, and makes the mark that says only
// what a stranger could see. It reads no database, and may take a while for a long page.
#pragma once

#include <set>
#include <string>
#include <variant>
#include <vector>

#include "pool/content.hpp"

namespace waymark {

struct PublicCopy {
  Url url;  // After redirects.
  std::string title;
  std::string text;
  bool asks_for_password = false;
  bool noindex = false;
};

// What the member's browser showed, besides the mark's title.
struct Seen {
  std::string text;            // Empty if it was not kept.
  std::vector<Url> results;    // The engine's,
  std::string listing;         // with their titles and snippets.
  std::set<PageKey> landings;  // Where the mark's URL led, after redirects.
};

struct PublicForm {
  std::string query;
  std::string title;
};

// Why a mark needs approval, in words for its owner.
struct Objection {
  std::string reason;
};

std::variant<Objection, PublicForm> public_form(const Mark& mark, const Seen& seen, const PublicCopy& copy);

}  // namespace waymark
