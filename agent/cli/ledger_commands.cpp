#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/show_mark.hpp"

namespace waymark::cli {
namespace {

std::string origin(const Json& mark) {
  if (mark.contains("sent")) return fmt::format("{}, {}", text(mark["way"]), text(mark["sent"]));
  return mark["way"] == "restored" ? "sent after this profile's backup" : "sent from elsewhere";
}

void show_ledger(std::ostream& out, const Json& list) {
  for (const Json& mark : list["marks"]) {
    out << fmt::format("{}  {} ({})\n", text(mark["id"]), text(mark["state"]), origin(mark));
    if (mark.contains("content")) {
      out << "  " << verdict(mark["content"]) << '\n';
      show_texts(out, mark["content"]);
    } else {
      out << "  Its text is no longer kept.\n";
    }
  }
  out << count(list["total"], "mark") << " ever left.\n";
}

void show_retracted(std::ostream& out, const Json& result) {
  out << "Retracted " << count(result["retracted"], "mark")
      << ". Each member's agent erases a retracted mark when it next connects.\n";
}

void retract(Invocation& in) {
  in.params["ids"] = in.words;
  in.console.print(in.console.call("ledger.retract", in.params), show_retracted);
}

}  // namespace

void add_ledger_commands(const Command& waymark) {
  const Command ledger =
      waymark.add("ledger", "List all that has left for a pool under your name",
                  {"ledger --limit 20", "ledger retract 3fa85c01d2e7"}, calls("ledger.list", show_ledger));
  pool_param(ledger, "--pool").type("NAME");
  ledger.number("--limit", "limit", "At most this many");
  const Command verb = ledger.add("retract", "Take marks back", {"ledger retract 3fa85c01d2e7"}, retract);
  verb.words("ID", "From `waymark ledger`").required();
  pool_param(verb, "--pool").type("NAME");
}

}  // namespace waymark::cli
