#include "cli/show_mark.hpp"

#include <fmt/format.h>

namespace waymark::cli {

std::string verdict(const Json& mark) {
  return fmt::format("{} {:+.2f}  {}", real(mark["weight"]) > 0 ? "served" : "did not serve",
                     real(mark["weight"]), text(mark["day"]));
}

void show_texts(std::ostream& out, const Json& mark) {
  out << fmt::format("  Query: {}\n  Title: {}\n  URL:   {}\n", text(mark["query"]), text(mark["title"]),
                     text(mark["url"]));
  if (mark.contains("flags") && !mark["flags"].empty())
    out << "  Look twice: " << joined(mark["flags"]) << '\n';
}

void show_mark(std::ostream& out, const Json& mark) {
  out << text(mark["id"]) << "  " << verdict(mark) << '\n';
  show_texts(out, mark);
  if (mark.contains("public")) {
    out << fmt::format("  Will leave by itself, as:\n    Query: {}\n    Title: {}\n",
                       text(mark["public"]["query"]), text(mark["public"]["title"]));
  } else if (mark["automatic"] == true) {
    out << "  Will leave by itself if it passes the checks"
        << (mark.contains("reason") ? "; for now, " + text(mark["reason"]) : "") << '\n';
  } else {
    out << "  Needs approval: " << text(mark["reason"]) << '\n';
  }
}

}  // namespace waymark::cli
