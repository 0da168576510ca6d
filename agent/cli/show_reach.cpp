#include "cli/show_reach.hpp"

namespace waymark::cli {

void show_reach(std::ostream& out, const Json& pool) {
  if (pool.contains("problem")) {
    out << "  Nobody can reach you: " << text(pool["problem"]) << '\n';
  } else if (pool["addresses"].empty()) {
    out << "  You do not listen; you dial the members who do.\n";
  } else {
    out << "  Members reach you at " << joined(pool["addresses"]) << '\n';
  }
}

}  // namespace waymark::cli
