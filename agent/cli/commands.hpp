#pragma once

namespace waymark::cli {

// Parses the command line and runs the command. Returns the exit status, or throws.
int run(int argc, char** argv);

}  // namespace waymark::cli
