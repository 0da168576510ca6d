#include "cli/show_mark.hpp"

#include <fmt/format.h>

namespace waymark::cli {

void show_mark(std::ostream& out, const Json& mark) {
  out << fmt::format("{}  {} {:+.2f}  {}\n  Query: {}\n  Title: {}\n  URL:   {}\n", text(mark["id"]),
                     real(mark["weight"]) > 0 ? "served" : "did not serve", real(mark["weight"]),
                     text(mark["day"]), text(mark["query"]), text(mark["title"]), text(mark["url"]));
  if (!mark["flags"].empty()) out << "  Look twice: " << joined(mark["flags"]) << '\n';
}

}  // namespace waymark::cli
