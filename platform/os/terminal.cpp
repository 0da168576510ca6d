#include "os/terminal.hpp"

#include <unistd.h>

#include <cstdlib>

namespace waymark::os {

bool output_takes_styles() { return ::isatty(STDOUT_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr; }

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) == 1; }

}  // namespace waymark::os
