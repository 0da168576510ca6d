#include "cli/commands.hpp"
#include "cli/show.hpp"
#include "cli/tasks.hpp"

namespace waymark::cli {

void add_import_commands(const Command& waymark) {
  waymark
      .add("import", "Read search logs (JSON Lines, gzipped or not)", {"import searches.jsonl.gz"},
           [](Invocation& in) { import_files(in.console, in.words); })
      .words("FILE", "A file, or - for standard input")
      .required();
}

}  // namespace waymark::cli
